"""A reviewer's decisions on the back catalogue, and their way to the platform."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from app.cache.corpus import CorpusCache
from app.errors import InvalidInput
from app.fusion.policy import Policy
from app.importers import tagcell
from app.language.tags import other_than
from app.records import MAX_TAGS
from app.runtime.batches import batches
from app.service import proposals
from app.service import videos as video_service
from app.service.proposals import Proposal
from app.storage import jobs, reviews, videos
from app.storage.jobs import Job
from app.storage.reviews import Counts, Review
from app.storage.site import Site
from app.storage.videos import StoredVideo

DEFAULT_THRESHOLD = 0.2
"""The review page starts with it. Chosen by reading the tags for a third of `first-uploads`' tuning part."""
_PAGE = 1_000


class Total(NamedTuple):
    videos: int = 0
    tags: int = 0


class Waiting(NamedTuple):
    proposal: Proposal
    keyframes: Sequence[float | None]


class Undelivered(NamedTuple):
    video: StoredVideo
    tags: list[str]


class Delivery(NamedTuple):
    tags: Sequence[str]
    refused: Sequence[str]


def overview(site: Site) -> tuple[Counts, Job | None]:
    """With the latest scan."""
    with site.database.read() as connection:
        return reviews.counts(connection), jobs.latest(connection, "scan")


def waiting(corpus_cache: CorpusCache, after: str, size: int) -> list[Waiting]:
    database = corpus_cache.site.database
    with database.read() as connection:
        page = reviews.waiting(connection, after, size)
    found = proposals.current(corpus_cache, page)
    with database.read() as connection:
        described = video_service.described(connection, [proposal.video for proposal in found])
        return [Waiting(proposal, one.keyframes) for proposal, one in zip(found, described, strict=True)]


def accept(site: Site, video_id: str, tags: Sequence[str]) -> None:
    """Tags that a reviewer chose or typed. Once the platform has them, they count as any other."""
    with site.database.write_alone() as connection:
        video = video_service.find(connection, video_id)
        awaited = reviews.undelivered(connection, [video_id]).get(video_id, [])
        listed = [*video.tags, *other_than(awaited, video.tags)]
        added = other_than(tags, listed)
        for tag in added:
            listed.append(tag)
            if len(listed) > MAX_TAGS or not Policy(platform=site.settings.platform).accepts(listed):
                raise InvalidInput(
                    f"With “{tag:.100}”, the video's tags would break the rules of "
                    f"{site.settings.platform or 'reeltag'}. Respell that tag, or accept fewer."
                )
        reviews.set_undelivered(connection, {video_id: [*awaited, *added]})
        reviews.put(connection, [Review(video_id, "accepted")])


def skip(site: Site, video_id: str) -> None:
    with site.database.write_alone() as connection:
        video_service.find(connection, video_id)
        if (
            review := reviews.find(connection, [video_id]).get(video_id)
        ) is None or review.status == "waiting":
            reviews.put(connection, [Review(video_id, "skipped")])


def accept_above(corpus_cache: CorpusCache, min_score: float, dry_run: bool = False) -> Total:
    """Every waiting tag with at least this score. A video that has none goes on waiting."""
    total = Total()
    for page in proposals.waiting(corpus_cache.site):
        above = {
            video.id: chosen
            for video, tags in proposals.current(corpus_cache, page)
            if (chosen := [entry.tag for entry in tags if entry.score >= min_score])
        }
        if not dry_run:
            with corpus_cache.site.database.write_alone() as connection:
                now = reviews.find(connection, above)  # some may have been edited or decided meanwhile
                above = {one.video_id: above[one.video_id] for one in page if now.get(one.video_id) == one}
                _accept_in_bulk(connection, above)
        total = Total(total.videos + len(above), total.tags + sum(map(len, above.values())))
    return total


def _accept_in_bulk(connection: Connection, accepted: Mapping[str, Sequence[str]]) -> None:
    """The videos do not have these tags yet, so marking them changes nothing that a process has cached."""
    awaited = reviews.undelivered(connection, accepted)
    for video in videos.find(connection, accepted).values():
        reviews.set_bulk_tags(
            connection, video.id, [*(video.bulk_tags or ()), *accepted[video.id]][-MAX_TAGS:]
        )
    reviews.set_undelivered(
        connection, {key: [*awaited.get(key, ()), *tags] for key, tags in accepted.items()}
    )
    reviews.put(connection, (Review(video_id, "accepted") for video_id in accepted))


def undelivered(site: Site, after: str, size: int) -> list[Undelivered]:
    with site.database.read() as connection:
        awaited = reviews.undelivered_page(connection, after, size)
        found = videos.find(connection, awaited)
    return [Undelivered(found[video_id], tags) for video_id, tags in awaited.items()]


def confirm(site: Site, delivered: Mapping[str, Delivery]) -> None:
    """The platform has these tags, or has refused them. Neither kind is offered to it again."""
    with site.database.write_alone() as connection:
        reviews.settle(connection, {key: [*one.tags, *one.refused] for key, one in delivered.items()})
        for video in videos.find(connection, (key for key, one in delivered.items() if one.refused)).values():
            absent = other_than(delivered[video.id].refused, video.tags)
            reviews.set_bulk_tags(connection, video.id, other_than(video.bulk_tags or (), absent))


def table(site: Site) -> Iterator[list[str]]:
    """The undelivered tags, under a header. `tags` is the whole list, so the table can also be imported."""
    yield ["id", "user_id", "title", "tags", "added"]
    after = ""
    while page := undelivered(site, after, _PAGE):
        for video, tags in page:
            whole = tagcell.join([*video.tags, *tags])
            yield [video.id, video.user_id, video.title or "", whole, tagcell.join(tags)]
        after = page[-1].video.id


def export(corpus_cache: CorpusCache, video_ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    """What the review holds on these videos, for their owner."""
    for batch in batches(video_ids):
        with corpus_cache.site.database.read() as connection:
            found, awaited = reviews.find(connection, batch), reviews.undelivered(connection, batch)
        proposed = {video.id: tags for video, tags in proposals.current(corpus_cache, list(found.values()))}
        for video_id in sorted(found.keys() | awaited.keys()):
            yield {
                "video_id": video_id,
                "status": found[video_id].status if video_id in found else "accepted",
                "proposed": [{"tag": tag, "score": score} for tag, score, _ in proposed.get(video_id, ())],
                "undelivered": awaited.get(video_id, []),
            }
