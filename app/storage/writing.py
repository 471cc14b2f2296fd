"""Writing and erasing videos and users. Call these inside `Database.revise`."""

import time
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, func, or_, select, update

from app.batches import batches
from app.corpus.video import Audience
from app.records import VideoRecord
from app.storage import changes, dues, reels, schema, suggestions, videos
from app.storage.changes import Change
from app.storage.database import among, upsert
from app.storage.keys import digest
from app.storage.videos import StoredVideo

ERASURES_KEPT_SECONDS = 365 * 86_400
_ERASED_AT = select(schema.erasures.c.at).where(schema.erasures.c.digest == bindparam("digest"))


class Outcome(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    IGNORED = "ignored"
    """The stored state, or its deletion, is newer."""
    INCOMPLETE = "incomplete"
    """A new video has no `user_id`."""


def _digest(kind: str, key: str) -> str:
    return digest(f"{kind}:{key}")


def _erased_at(connection: Connection, records: Sequence[VideoRecord]) -> list[float]:
    """When each record's video or user was last erased."""
    digests = [(_digest("video", record.id), _digest("user", record.user_id or "")) for record in records]
    wanted = among(connection, schema.erasures.c.digest, {one for pair in digests for one in pair})
    erased = {row.digest: row.at for row in connection.execute(select(schema.erasures).where(wanted))}
    return [max(erased.get(one, float("-inf")) for one in pair) for pair in digests]


def erased_since(connection: Connection, user_id: str, moment: float) -> bool:
    at: float | None = connection.scalar(_ERASED_AT, {"digest": _digest("user", user_id)})
    return at is not None and at > moment


def _merged(record: VideoRecord, stored: StoredVideo | None, now: float) -> StoredVideo:
    given = {name: value for name, value in record.__dict__.items() if value is not None and name != "media"}
    given |= {name: given[name].timestamp() for name in ("published_at", "updated_at") if name in given}
    return (stored or StoredVideo(record.id, "", [], now))._replace(**given)


def put(
    connection: Connection, records: Sequence[VideoRecord], import_began: float | None = None
) -> list[Outcome]:
    """Merge a batch of records into what is stored.

    A record without `updated_at` is as new as its request, or as the start of its import.
    """
    now = time.time()
    before = videos.find(connection, (record.id for record in records))
    after: dict[str, StoredVideo] = {}
    outcomes = []
    for number, (record, erased_at) in enumerate(zip(records, _erased_at(connection, records), strict=True)):
        stored = after.get(record.id) or before.get(record.id)
        merged = _merged(record, stored, round(now + number * 1e-6, 6))  # undated videos keep their order
        stated = record.updated_at.timestamp() if record.updated_at else import_began
        if stated is not None and stated < max(erased_at, (stored and stored.updated_at) or erased_at):
            outcomes.append(Outcome.IGNORED)
        elif not merged.user_id:
            outcomes.append(Outcome.INCOMPLETE)
        elif merged == stored:
            outcomes.append(Outcome.UNCHANGED)
        else:
            outcomes.append(Outcome.UPDATED if stored else Outcome.CREATED)
            stamp = round(max(now, merged.updated_at or now), 6)
            after[record.id] = merged if stated is not None else merged._replace(updated_at=stamp)
    upsert(connection, schema.videos, [video._asdict() for video in after.values()])

    deferred = after.keys() - before.keys() if import_began is not None else set()
    for kind, video_ids in ((Change.IMPORTED, deferred), (Change.VIDEOS, after.keys() - deferred)):
        if video_ids:
            changes.log(connection, kind, video_ids)
    moved = [(before[key], after[key]) for key in after.keys() & before.keys()]
    _forget(connection, {old.user_id for old, new in moved if _withdrawn(old, new)})
    for old, new in moved:
        if old.user_id != new.user_id:
            _hand_over(connection, new)
    return outcomes


def _withdrawn(old: StoredVideo, new: StoredVideo) -> bool:
    return old.user_id != new.user_id or Audience.of(new.visibility) < Audience.of(old.visibility)


def _hand_over(connection: Connection, video: StoredVideo) -> None:
    """A video that moves to another account takes its keyframes along, and leaves the rest behind."""
    its_reels = schema.reels.c.id.in_([video.reel_id, video.next_reel_id])
    connection.execute(update(schema.reels).where(its_reels).values(user_id=video.user_id))
    connection.execute(delete(schema.feedback).where(schema.feedback.c.video_id == video.id))
    reels.drop_unused(connection, suggestions.remove(connection, schema.suggestions.c.video_id == video.id))


def _forget(connection: Connection, user_ids: Collection[str]) -> None:
    """Take users out of every kept model. A training, which this makes due, fits them again."""
    if user_ids:
        connection.execute(delete(schema.model_users).where(schema.model_users.c.user_id.in_(user_ids)))
        changes.log(connection, Change.FORGOTTEN, user_ids)
        dues.note_withdrawal(connection)


def _mark_erased(connection: Connection, kind: str, updated_at: Mapping[str, float | None]) -> None:
    """An erasure is newer than what it erased, even if the platform's clock is ahead of this one."""
    now = round(time.time(), 6)
    rows = [
        {"digest": _digest(kind, key), "at": max(now, (at or 0) + 1e-6)} for key, at in updated_at.items()
    ]
    upsert(connection, schema.erasures, rows)


def erase_videos(connection: Connection, video_ids: Sequence[str]) -> int:
    """Returns how many were stored. The others are marked too: their creation may still be on its way."""
    erased = 0
    for batch in batches(video_ids):
        stored = videos.find(connection, batch).values()
        connection.execute(delete(schema.videos).where(schema.videos.c.id.in_(batch)))
        held = suggestions.remove(connection, schema.suggestions.c.video_id.in_(batch))
        reels.drop_unused(
            connection, [*held, *(reel for v in stored for reel in (v.reel_id, v.next_reel_id))]
        )
        _mark_erased(connection, "video", dict.fromkeys(batch) | {v.id: v.updated_at for v in stored})
        _forget(connection, {video.user_id for video in stored})
        changes.log(connection, Change.VIDEOS, batch)
        erased += len(stored)
    return erased


def erase_user(connection: Connection, user_id: str) -> None:
    owned = select(schema.videos.c.id).where(schema.videos.c.user_id == user_id)
    erase_videos(connection, connection.scalars(owned).all())
    subscriptions = schema.subscriptions
    followers = (
        delete(subscriptions).where(subscriptions.c.channel_id == user_id).returning(subscriptions.c.user_id)
    )
    changes.log(connection, Change.SUBSCRIPTIONS, [user_id, *connection.scalars(followers)])
    for table in reversed(schema.metadata.sorted_tables):  # so that no table added later is overlooked
        if "user_id" in table.c and table not in (schema.reels, schema.jobs):
            connection.execute(delete(table).where(table.c.user_id == user_id))
    _erase_reels(connection, user_id)
    connection.execute(update(schema.jobs).where(schema.jobs.c.user_id == user_id).values(user_id=None))
    _mark_erased(connection, "user", {user_id: None})
    _forget(connection, [user_id])


def _erase_reels(connection: Connection, user_id: str) -> None:
    """A reel that another account's video also has becomes that account's."""
    theirs = schema.reels.c.user_id == user_id
    reels.drop_unused(connection, connection.scalars(select(schema.reels.c.id).where(theirs)).all())
    held = schema.reels.c.id == schema.videos.c.reel_id, schema.reels.c.id == schema.videos.c.next_reel_id
    heir = select(schema.videos.c.user_id).where(or_(*held)).limit(1).scalar_subquery()
    connection.execute(update(schema.reels).where(theirs).values(user_id=func.coalesce(heir, user_id)))
    connection.execute(delete(schema.reels).where(theirs))


def prune_erasures(connection: Connection) -> None:
    connection.execute(
        delete(schema.erasures).where(schema.erasures.c.at < time.time() - ERASURES_KEPT_SECONDS)
    )
