"""Takes the ids and tags of withdrawn videos out of what was stored for others, or learned from them.

Replies leave those out from the first moment, by the rules that are applied here, so a purge changes none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import TypeVar

from sqlalchemy import Connection

from app.cache.corpus import CorpusCache, PassingCorpusCache
from app.categories.discovery import LEAST_TAGS
from app.corpus.view import View
from app.index.matches import CategoryMatch, Link, Match, VisualMatches
from app.language.tags import fold
from app.runtime.progress import Progress
from app.service import proposals
from app.service.categories import current
from app.signals.classifiers import holds, still_used
from app.storage import categories, classifiers, models, spaces, suggestions, users
from app.storage.jobs import Job
from app.storage.site import Site
from app.storage.suggestions import StoredSuggestion

T = TypeVar("T")
_BATCH = 200


def run(site: Site, job: Job, progress: Progress) -> None:
    purge(site, progress)


def purge(site: Site, progress: Progress) -> None:
    corpus_cache = PassingCorpusCache(site)
    progress(
        "Purging classifiers, categories and tag vectors"
    )  # first, since new visual matches draw on them
    _purge_learned(corpus_cache)
    progress("Purging suggestions")
    _purge_suggestions(corpus_cache)
    progress("Purging feedback")
    _purge_feedback(corpus_cache)
    progress("Purging the review of the back catalogue")
    proposals.purge(corpus_cache)


def _pages(
    site: Site, page: Callable[[Connection, str, int], list[T]], key: Callable[[T], str]
) -> Iterator[list[T]]:
    """Each is read by itself, so that no transaction stays open while it is purged."""
    after = ""
    while True:
        with site.database.read() as connection:
            if not (batch := page(connection, after, _BATCH)):
                return
        yield batch
        after = key(batch[-1])


def _purge_learned(corpus_cache: CorpusCache) -> None:
    with corpus_cache.site.database.read() as connection:
        active = spaces.find(connection)
        embedded = spaces.embedded_tags(connection, active.space)[0] if active else []
        labels = classifiers.labels(connection)
        discovered = {
            one.version: categories.load(connection, None, one.version) for one in models.versions(connection)
        }
    left = {
        (version, name): tags
        for version in discovered
        for name, tags, _ in current(corpus_cache, None, version)
    }
    with corpus_cache.current() as cached:
        view = View(cached.corpus, "")
        rare, fallen = set(embedded) - view.common(embedded), set(labels) - still_used(view, labels)
    with corpus_cache.site.database.revise() as connection:
        if active and rare:
            spaces.change_embedded_tags(connection, active.space, {}, rare)
        if fallen:
            classifiers.remove(connection, fallen)
        for version, stored in discovered.items():
            for name, tags, _ in stored:
                if (kept := left.get((version, name), [])) != tags:
                    categories.narrow(connection, version, name, kept)


def _purge_suggestions(corpus_cache: CorpusCache) -> None:
    database = corpus_cache.site.database
    for batch in _pages(corpus_cache.site, suggestions.page, attrgetter("id")):
        with database.read() as connection:
            pinned = [users.preferences_of(connection, one.request.user_id).pinned for one in batch]
        for stored, pins in zip(batch, pinned, strict=True):
            with corpus_cache.current() as cached:
                view = View(cached.corpus, stored.request.user_id)
                visual = _purged(stored.visual, view, View(cached.corpus, ""))
                gone = _withdrawn(stored._replace(visual=visual), view).difference(pins)
            stale = stored.visual not in (visual, VisualMatches())
            if gone or stale:
                with database.write() as connection:
                    suggestions.unshow(connection, stored.id, gone)
                    if stale:
                        suggestions.finish(connection, stored.id, visual, stored.degraded)


def _withdrawn(stored: StoredSuggestion, view: View) -> set[str]:
    """The shown tags that neither the site, nor the upload's own text or pictures, account for."""
    request, visual = stored.request, stored.visual
    text = fold(
        " ".join([request.title, request.description, request.filename, request.captions, *request.tags])
    )
    seen = {fold(term.tag) for term in visual.terms} | {found.tag for found in visual.recognised}
    seen |= {found.broader.category for found in visual.recognised if found.broader}
    return {tag for tag in set(stored.shown) - view.visible(stored.shown) - seen if tag not in text}


def _purged(visual: VisualMatches, view: View, strangers: View) -> VisualMatches:
    common = view.common([seen.tag for seen in visual.site_tags])
    known = still_used(view, [found.tag for found in visual.recognised])
    return replace(
        visual,
        site=[_informing(view, matches) for matches in visual.site],
        own=[_informing(view, matches) for matches in visual.own],
        site_tags=[seen for seen in visual.site_tags if seen.tag in common],
        recognised=[
            found._replace(broader=found.broader and _held(view, found.broader))
            for found in visual.recognised
            if found.tag in known
        ],
        placed=[kept for placed in visual.placed if (kept := _still_placed(strangers, placed))],
    )


def _informing(view: View, matches: Sequence[Match]) -> list[Match]:
    return [matches[at] for at in view.rows_of(match.video_id for match in matches)[0]]


def _held(view: View, link: Link) -> Link | None:
    videos = [video for video in link.videos if holds(view, link._replace(videos=[video]))]
    return link._replace(videos=videos) if holds(view, link) else None


def _still_placed(view: View, placed: CategoryMatch) -> CategoryMatch | None:
    known = still_used(view, [link.tag for link in placed.links])
    links = [_held(view, link) if link.tag in known else None for link in placed.links]
    kept = CategoryMatch(list(filter(None, links)), list(compress(placed.scores, links)))
    return kept if len(kept.links) >= min(LEAST_TAGS, len(links)) else None


def _purge_feedback(corpus_cache: CorpusCache) -> None:
    """The counts stay, and with them the acceptance rate."""
    for batch in _pages(corpus_cache.site, users.shown_page, attrgetter("video_id")):
        changed = []
        with corpus_cache.current() as cached:
            for record in batch:
                kept = View(cached.corpus, record.user_id).visible(record.shown)
                if not kept.issuperset(record.shown):
                    changed.append(record._replace(shown=[tag for tag in record.shown if tag in kept]))
        with corpus_cache.site.database.write() as connection:
            users.replace_shown(connection, changed)
