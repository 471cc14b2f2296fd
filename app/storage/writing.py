"""Writing and erasing videos and users. Call these inside `Database.revise`."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, delete, func, or_, select, update

from app.corpus.video import Audience
from app.records import VideoRecord
from app.runtime.batches import batches
from app.storage import (
    assets,
    changes,
    due_jobs,
    erasures,
    language_model_calls,
    reviews,
    schema,
    suggestions,
    text_model,
    videos,
)
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.merging import Bulk, WriteStatus, merge
from app.storage.videos import StoredVideo


def erased_since(connection: Connection, user_id: str, moment: float) -> bool:
    return erasures.times(connection, "user", [user_id])[user_id] > moment


def put(
    connection: Connection, records: Sequence[VideoRecord], bulk: Bulk | None = None
) -> list[WriteStatus]:
    """Merge a batch of records into what is stored."""
    now = time.time()
    before = videos.find(connection, (record.id for record in records))
    erased_videos = erasures.times(connection, "video", (record.id for record in records))
    erased_users = erasures.times(connection, "user", (record.user_id or "" for record in records))
    kept, after = dict(before), {}
    outcomes = []
    for number, record in enumerate(records):
        erased_at = max(erased_videos[record.id], erased_users[record.user_id or ""])
        arrival = round(now + number * 1e-6, 6)  # undated videos keep their order
        outcome, video = merge(record, kept.get(record.id), erased_at, arrival, bulk)
        outcomes.append(outcome)
        if video:
            kept[record.id] = video
            if outcome in (WriteStatus.CREATED, WriteStatus.UPDATED):
                after[record.id] = video
    upsert(connection, schema.videos, [v._asdict() for v in kept.values() if v != before.get(v.id)])

    deferred = after.keys() - before.keys() if bulk else set()
    for kind, video_ids in ((Change.IMPORTED, deferred), (Change.VIDEOS, after.keys() - deferred)):
        if video_ids:
            changes.log(connection, kind, video_ids)
    moved = [(before[key], after[key]) for key in after.keys() & before.keys()]
    _forget(connection, {old.user_id for old, new in moved if _withdrawn(old, new)})
    text_model.remove(connection, [new.id for old, new in moved if old.form() != new.form()])
    reviews.follow_writes(connection, moved)
    for old, new in moved:
        if old.user_id != new.user_id:
            _hand_over(connection, new)
    return outcomes


def _withdrawn(old: StoredVideo, new: StoredVideo) -> bool:
    return old.user_id != new.user_id or Audience.of(new.visibility) < Audience.of(old.visibility)


def _hand_over(connection: Connection, video: StoredVideo) -> None:
    """A video that moves to another account takes its keyframes along, and leaves the rest behind."""
    its_assets = schema.assets.c.id.in_([video.asset_id, video.next_asset_id])
    connection.execute(update(schema.assets).where(its_assets).values(user_id=video.user_id))
    for table in (schema.feedback, schema.extractions):
        connection.execute(delete(table).filter_by(video_id=video.id))
    assets.drop_unused(connection, suggestions.remove(connection, schema.suggestions.c.video_id == video.id))


def _forget(connection: Connection, user_ids: Collection[str]) -> None:
    """Take users out of every kept model. A training, which this makes due, fits them again."""
    if user_ids:
        connection.execute(delete(schema.model_users).where(schema.model_users.c.user_id.in_(user_ids)))
        language_model_calls.forget_answers(connection, user_ids)
        changes.log(connection, Change.FORGOTTEN, user_ids)
        due_jobs.note_withdrawal(connection)


def erase_videos(connection: Connection, video_ids: Sequence[str]) -> int:
    """Returns how many were stored. The others are marked too: their creation may still be on its way."""
    erased = 0
    for batch in batches(video_ids):
        stored = videos.find(connection, batch).values()
        connection.execute(delete(schema.videos).where(schema.videos.c.id.in_(batch)))
        held = [asset for video in stored for asset in suggestions.clear_drafts(connection, video)]
        held += suggestions.remove(connection, schema.suggestions.c.video_id.in_(batch))
        assets.drop_unused(
            connection, [*held, *(asset for v in stored for asset in (v.asset_id, v.next_asset_id))]
        )
        erasures.mark(connection, "video", dict.fromkeys(batch) | {v.id: v.updated_at for v in stored})
        _forget(connection, {video.user_id for video in stored})
        changes.log(connection, Change.VIDEOS, batch)
        erased += len(stored)
    return erased


def erase_user(connection: Connection, user_id: str) -> None:
    suggestions.remove(connection, schema.suggestions.c.user_id == user_id)
    owned = select(schema.videos.c.id).where(schema.videos.c.user_id == user_id)
    erase_videos(connection, connection.scalars(owned).all())
    subscriptions = schema.subscriptions
    followed = subscriptions.c.channel_id == user_id
    followers = connection.scalars(select(subscriptions.c.user_id).where(followed)).all()
    connection.execute(delete(subscriptions).where(followed))
    changes.log(connection, Change.SUBSCRIPTIONS, [user_id, *followers])
    for table in reversed(schema.metadata.sorted_tables):  # so that no table added later is overlooked
        if "user_id" in table.c and table not in (schema.assets, schema.jobs):
            connection.execute(delete(table).where(table.c.user_id == user_id))
    _erase_assets(connection, user_id)
    connection.execute(update(schema.jobs).where(schema.jobs.c.user_id == user_id).values(user_id=None))
    erasures.mark(connection, "user", {user_id: None})
    _forget(connection, [user_id])


def _erase_assets(connection: Connection, user_id: str) -> None:
    """An asset that another account's video also has becomes that account's."""
    theirs = schema.assets.c.user_id == user_id
    assets.drop_unused(connection, connection.scalars(select(schema.assets.c.id).where(theirs)).all())
    held = schema.assets.c.id == schema.videos.c.asset_id, schema.assets.c.id == schema.videos.c.next_asset_id
    heir = select(schema.videos.c.user_id).where(or_(*held)).limit(1).scalar_subquery()
    connection.execute(update(schema.assets).where(theirs).values(user_id=func.coalesce(heir, user_id)))
    connection.execute(delete(schema.assets).where(theirs))
