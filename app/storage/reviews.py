"""The back catalogue's review: the tags proposed for each video, and accepted ones that await delivery."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, exists, func, select, update

from app.language.tags import other_than
from app.runtime.batches import batches
from app.storage.database import in_list, upsert
from app.storage.schema import deliveries, reviews, videos
from app.storage.videos import StoredVideo

Status = Literal["waiting", "accepted", "skipped"]


class ProposedTag(NamedTuple):
    tag: str
    score: float
    borrowed: bool
    """Whether it may have come from another video, and so must go when that is hidden or erased."""


class Review(NamedTuple):
    video_id: str
    status: Status
    proposed: Sequence[ProposedTag] = ()


class Counts(NamedTuple):
    waiting: int
    accepted: int
    skipped: int
    undelivered: int


def without_review(connection: Connection, fewer_than: int) -> list[str]:
    """The ids of the videos with few tags that have none yet."""
    few = func.json_array_length(videos.c.tags) < fewer_than
    unreviewed = ~exists().where(reviews.c.video_id == videos.c.id)
    return list(connection.scalars(select(videos.c.id).where(few, unreviewed).order_by(videos.c.id)))


def find(connection: Connection, video_ids: Iterable[str]) -> dict[str, Review]:
    rows = connection.execute(select(reviews).where(in_list(connection, reviews.c.video_id, video_ids)))
    return {
        row.video_id: Review(row.video_id, row.status, [*map(ProposedTag._make, row.proposed)])
        for row in rows
    }


def waiting(connection: Connection, after: str, size: int) -> list[Review]:
    later = select(reviews.c.video_id).where(reviews.c.status == "waiting", reviews.c.video_id > after)
    video_ids = connection.scalars(later.order_by(reviews.c.video_id).limit(size)).all()
    return sorted(find(connection, video_ids).values())


def put(connection: Connection, changed: Iterable[Review]) -> None:
    upsert(connection, reviews, [review._asdict() for review in changed])


def clear(connection: Connection) -> None:
    connection.execute(delete(reviews))


def counts(connection: Connection) -> Counts:
    by_status = select(reviews.c.status, func.count().label("size")).group_by(reviews.c.status)
    found = dict.fromkeys(Counts._fields, 0) | {row.status: row.size for row in connection.execute(by_status)}
    found["undelivered"] = connection.scalar(select(func.count()).select_from(deliveries)) or 0
    return Counts(**found)


def undelivered(connection: Connection, video_ids: Iterable[str]) -> dict[str, list[str]]:
    return {
        video_id: tags
        for batch in batches(video_ids)
        for video_id, tags in connection.execute(
            select(deliveries).where(in_list(connection, deliveries.c.video_id, batch))
        )
    }


def undelivered_page(connection: Connection, after: str, size: int) -> dict[str, list[str]]:
    later = select(deliveries).where(deliveries.c.video_id > after).order_by(deliveries.c.video_id)
    return {row.video_id: row.tags for row in connection.execute(later.limit(size))}


def set_undelivered(connection: Connection, tags: Mapping[str, Sequence[str]]) -> None:
    upsert(connection, deliveries, [{"video_id": key, "tags": left} for key, left in tags.items() if left])
    for batch in batches(key for key, left in tags.items() if not left):
        connection.execute(delete(deliveries).where(in_list(connection, deliveries.c.video_id, batch)))


def settle(connection: Connection, delivered: Mapping[str, Sequence[str]]) -> None:
    """These tags of these videos await delivery no longer."""
    awaited = undelivered(connection, delivered)
    set_undelivered(connection, {key: other_than(tags, delivered[key]) for key, tags in awaited.items()})


def set_bulk_tags(connection: Connection, video_id: str, tags: Sequence[str]) -> None:
    connection.execute(update(videos).where(videos.c.id == video_id).values(bulk_tags=tags or None))


def _basis(video: StoredVideo) -> tuple[object, ...]:
    return video.user_id, video.tags, video.form(), video.asset_id


def has_same_basis(old: StoredVideo, new: StoredVideo | None) -> bool:
    """Whether tags that were proposed for the old state still hold for the new."""
    return new is not None and _basis(old) == _basis(new)


def follow_writes(connection: Connection, written: Sequence[tuple[StoredVideo, StoredVideo]]) -> None:
    """An edit outdates what was proposed, and a tag that the platform sends has been delivered."""
    for batch in batches(old.id for old, new in written if not has_same_basis(old, new)):
        outdated = in_list(connection, reviews.c.video_id, batch), reviews.c.status == "waiting"
        connection.execute(delete(reviews).where(*outdated))
    settle(connection, {new.id: new.tags for old, new in written if old.tags != new.tags})
