"""Proposing tags for stored videos that have few, and which of those tags still hold."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.corpus.video import Audience
from app.corpus.view import View
from app.errors import NotFound
from app.language.tags import fold
from app.records import SuggestionRequest
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.service import suggestions
from app.service import videos as video_service
from app.storage import reviews, users, videos
from app.storage.reviews import ProposedTag, Review
from app.storage.site import Site
from app.storage.videos import StoredVideo
from app.vocabulary.phrase_list import PhraseList

MOST_PROPOSED = 9  # one for each digit key of the review page
LEAST_SCORE = 0.02
_SAVED_EVERY = 20
_PAGE = 500


class Scan(NamedTuple):
    proposed: int
    postponed: int
    """Videos that changed meanwhile, or whose file was still to be read. The next scan takes them."""


class Proposal(NamedTuple):
    video: StoredVideo
    tags: Sequence[ProposedTag]
    """Best first. All can be added together."""


def start_over(site: Site) -> None:
    """Have the next scan take skipped and reviewed videos too. Accepted tags stay accepted."""
    with site.database.write_alone() as connection:
        reviews.clear(connection)


def scan(corpus_cache: CorpusCache, fewer_than: int, progress: Progress) -> Scan:
    """Propose for each video with few tags that has no review, so a scan goes on where the last ended."""
    site, visual_cache = corpus_cache.site, VisualCache(corpus_cache.site)
    with site.database.read() as connection:
        video_ids = reviews.without_review(connection, fewer_than)
    seen = proposed = 0
    for batch in batches(video_ids, _SAVED_EVERY):
        progress(f"Suggesting: {seen:,} of {len(video_ids):,}")
        with site.database.read() as connection:
            found = list(video_service.described(connection, list(videos.find(connection, batch).values())))
        ready = [one.video for one in found if one.media != "pending"]
        proposed += _save(site, list(_propose(corpus_cache, visual_cache, ready)))
        seen += len(batch)
    return Scan(proposed, seen - proposed)


def _propose(
    corpus_cache: CorpusCache, visual_cache: VisualCache, stored: Sequence[StoredVideo]
) -> Iterator[Proposal]:
    for video in stored:
        request = SuggestionRequest(
            user_id=video.user_id,
            video_id=video.id,
            tags=video.tags,
            limit=MOST_PROPOSED,
            min_score=LEAST_SCORE,
        )
        try:
            ranked = suggestions.rank_stored(corpus_cache, visual_cache, request)
        except NotFound:  # erased or handed over since
            continue
        with corpus_cache.current() as cached:
            known = View(cached.corpus, video.user_id).visible([fold(entry.tag) for entry in ranked])
        text = fold(f"{video.title or ''} {video.description or ''}")
        borrowed = {tag for tag in known if not (tag in text and PhraseList([tag]).is_in(text))}
        yield Proposal(
            video, [ProposedTag(tag, round(score, 6), fold(tag) in borrowed) for tag, score, *_ in ranked]
        )


def _save(site: Site, made: Sequence[Proposal]) -> int:
    video_ids = [proposal.video.id for proposal in made]
    with site.database.write_alone() as connection:
        now, decided = videos.find(connection, video_ids), reviews.find(connection, video_ids)
        fresh = [
            Review(video.id, "waiting", tags)
            for video, tags in made
            if reviews.has_same_basis(video, now.get(video.id)) and video.id not in decided
        ]
        reviews.put(connection, fresh)
    return len(fresh)


def current(corpus_cache: CorpusCache, stored: Sequence[Review]) -> list[Proposal]:
    """Without the tags that were withdrawn, blocked, dismissed or accepted since the scan."""
    video_ids = [review.video_id for review in stored]
    with corpus_cache.site.database.read() as connection:
        found, awaited = videos.find(connection, video_ids), reviews.undelivered(connection, video_ids)
        owners = {video.user_id for video in found.values()}
        preferences = {owner: users.preferences_of(connection, owner) for owner in owners}
    proposals = []
    with corpus_cache.current() as cached:
        view_of = cache(partial(View, cached.corpus))
        for review in stored:
            if (video := found.get(review.video_id)) is None:
                continue
            chosen = [*video.tags, *awaited.get(video.id, ())]
            dismissed, pinned = preferences[video.user_id]  # a pin's score of 1 says nothing of an old video
            left_out = {*map(fold, [*chosen, *(video.bulk_tags or ())]), *dismissed, *pinned}
            left_out |= _withdrawn(view_of(video.user_id), video, review.proposed)
            kept = []
            for entry in review.proposed:
                is_allowed = fold(entry.tag) not in left_out and cached.policy.allows(fold(entry.tag))
                if is_allowed and cached.policy.accepts([*chosen, entry.tag]):
                    chosen.append(entry.tag)
                    kept.append(entry)
            proposals.append(Proposal(video, kept))
    return proposals


def _withdrawn(view: View, video: StoredVideo, proposed: Sequence[ProposedTag]) -> set[str]:
    """The owner is not asked here, so the tags of their hidden videos stay off those that others can see."""
    borrowed = [fold(entry.tag) for entry in proposed if entry.borrowed]
    is_hidden = Audience.of(video.visibility) == Audience.OWNER
    return set(borrowed) - (view.visible if is_hidden else view.not_private)(borrowed)


def waiting(site: Site) -> Iterator[list[Review]]:
    """In pages, between which no transaction stays open."""
    after = ""
    while True:
        with site.database.read() as connection:
            if not (page := reviews.waiting(connection, after, _PAGE)):
                return
        yield page
        after = page[-1].video_id


def purge(corpus_cache: CorpusCache) -> None:
    """Take out of storage what `current` leaves out."""
    for page in waiting(corpus_cache.site):
        kept = {video.id: tags for video, tags in current(corpus_cache, page)}
        with corpus_cache.site.database.write_alone() as connection:
            now = reviews.find(connection, kept)
            stale = [
                one for one in page if now.get(one.video_id) == one and kept[one.video_id] != one.proposed
            ]
            reviews.put(connection, (one._replace(proposed=kept[one.video_id]) for one in stale))
