"""Takes the ids and tags of withdrawn videos out of what was stored for others, or learned from them.

Replies leave those out from the first moment, by the rules that are applied here, so a purge changes none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import TypeVar

from sqlalchemy import Connection

from app.categories.discovery import LEAST_TAGS
from app.corpus.view import View
from app.gallery.sighting import Link, Match, Placed, Sighting
from app.progress import Progress
from app.service.categories import current
from app.service.mirror import Mirror
from app.service.site import Site
from app.signals.classifiers import holds, standing
from app.storage import categories, classifiers, models, spaces, suggestions, users
from app.storage.suggestions import StoredSuggestion
from app.tags import fold

T = TypeVar("T")
_BATCH = 200


class _Passing(Mirror):
    """It keeps no snapshot: on a worker's machine, nothing would renew one, and erased data would stay."""

    name = "purge"
    saved = False


def purge(site: Site, progress: Progress) -> None:
    mirror = _Passing(site)
    progress("Purging classifiers, categories and tag vectors")  # first, since new sightings draw on them
    _purge_learned(mirror)
    progress("Purging suggestions")
    _purge_suggestions(mirror)
    progress("Purging feedback")
    _purge_feedback(mirror)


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


def _purge_learned(mirror: Mirror) -> None:
    with mirror.site.database.read() as connection:
        active = spaces.find(connection)
        embedded = spaces.embedded_tags(connection, active.space)[0] if active else []
        labels = classifiers.labels(connection)
        discovered = {
            one.version: categories.load(connection, None, one.version) for one in models.versions(connection)
        }
    left = {
        (version, name): tags for version in discovered for name, tags, _ in current(mirror, None, version)
    }
    with mirror.current() as knowledge:
        view = View(knowledge.corpus, "")
        rare, fallen = set(embedded) - view.common(embedded), set(labels) - standing(view, labels)
    with mirror.site.database.revise() as connection:
        if active and rare:
            spaces.change_embedded_tags(connection, active.space, {}, rare)
        if fallen:
            classifiers.remove(connection, fallen)
        for version, stored in discovered.items():
            for name, tags, _ in stored:
                if (kept := left.get((version, name), [])) != tags:
                    categories.narrow(connection, version, name, kept)


def _purge_suggestions(mirror: Mirror) -> None:
    database = mirror.site.database
    for batch in _pages(mirror.site, suggestions.page, attrgetter("id")):
        with database.read() as connection:
            pinned = [users.preferences_of(connection, one.request.user_id).pinned for one in batch]
        for stored, pins in zip(batch, pinned, strict=True):
            with mirror.current() as knowledge:
                view = View(knowledge.corpus, stored.request.user_id)
                sighting = _purged(stored.sighting, view, View(knowledge.corpus, ""))
                gone = _withdrawn(stored._replace(sighting=sighting), view).difference(pins)
            stale = stored.sighting not in (sighting, Sighting())
            if gone or stale:
                with database.write() as connection:
                    suggestions.unshow(connection, stored.id, gone)
                    if stale:
                        suggestions.finish(connection, stored.id, sighting, stored.degraded)


def _withdrawn(stored: StoredSuggestion, view: View) -> set[str]:
    """The shown tags that neither the site, nor the upload's own text or pictures, account for."""
    request, sighting = stored.request, stored.sighting
    text = fold(
        " ".join([request.title, request.description, request.filename, request.captions, *request.tags])
    )
    seen = {fold(term.tag) for term in sighting.terms} | {found.tag for found in sighting.recognised}
    seen |= {found.broader.category for found in sighting.recognised if found.broader}
    return {tag for tag in set(stored.shown) - view.visible(stored.shown) - seen if tag not in text}


def _purged(sighting: Sighting, view: View, strangers: View) -> Sighting:
    common = view.common([seen.tag for seen in sighting.site_tags])
    known = standing(view, [found.tag for found in sighting.recognised])
    return replace(
        sighting,
        site=[_informing(view, matches) for matches in sighting.site],
        own=[_informing(view, matches) for matches in sighting.own],
        site_tags=[seen for seen in sighting.site_tags if seen.tag in common],
        recognised=[
            found._replace(broader=found.broader and _held(view, found.broader))
            for found in sighting.recognised
            if found.tag in known
        ],
        placed=[kept for placed in sighting.placed if (kept := _still_placed(strangers, placed))],
    )


def _informing(view: View, matches: Sequence[Match]) -> list[Match]:
    return [matches[at] for at in view.rows_of(match.video_id for match in matches)[0]]


def _held(view: View, link: Link) -> Link | None:
    videos = [video for video in link.videos if holds(view, link._replace(videos=[video]))]
    return link._replace(videos=videos) if holds(view, link) else None


def _still_placed(view: View, placed: Placed) -> Placed | None:
    known = standing(view, [link.tag for link in placed.links])
    links = [_held(view, link) if link.tag in known else None for link in placed.links]
    kept = Placed(list(filter(None, links)), list(compress(placed.scores, links)))
    return kept if len(kept.links) >= min(LEAST_TAGS, len(links)) else None


def _purge_feedback(mirror: Mirror) -> None:
    """The counts stay, and with them the acceptance rate."""
    for batch in _pages(mirror.site, users.shown_page, attrgetter("video_id")):
        changed = []
        with mirror.current() as knowledge:
            for record in batch:
                kept = View(knowledge.corpus, record.user_id).visible(record.shown)
                if not kept.issuperset(record.shown):
                    changed.append(record._replace(shown=[tag for tag in record.shown if tag in kept]))
        with mirror.site.database.write() as connection:
            users.replace_shown(connection, changed)
