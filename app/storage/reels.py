"""The keyframes and vectors of uploads. A reel holds those of one upload."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.arrays import Floats
from app.batches import batches
from app.encoders.base import Space
from app.errors import NotFound
from app.gallery.sighting import Pictured
from app.media.keyframe import Keyframe
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import keyframes, reels, spaces, suggestions, summaries, vectors, videos
from app.storage.visibility import NOT_PRIVATE


class Reading(NamedTuple):
    """What a worker made of an upload."""

    keyframes: Sequence[Keyframe]
    space: Space | None = None
    vectors: Floats | None = None
    sound: Floats | None = None
    descriptor: Floats | None = None


class Reel(NamedTuple):
    id: str
    user_id: str
    created_at: float
    seconds: list[float | None] | None
    error: str | None
    source: str | None


def packed(values: Floats) -> bytes:
    return values.astype("<f2").tobytes()


def unpacked(data: bytes, space: Space) -> Floats:
    return np.frombuffer(data, "<f2").reshape(-1, space.dimensions).astype(np.float32)


def create(connection: Connection, reel_id: str, user_id: str, source: str | None = None) -> None:
    connection.execute(
        insert(reels), {"id": reel_id, "user_id": user_id, "created_at": time.time(), "source": source}
    )


def find(connection: Connection, reel_ids: Iterable[str | None]) -> dict[str, Reel]:
    return {
        row.id: Reel(*row)
        for batch in batches(filter(None, reel_ids))
        for row in connection.execute(select(reels).where(reels.c.id.in_(batch)))
    }


def attach(connection: Connection, video_id: str, reel_id: str) -> None:
    """Give a video this reel. Until the reel has been read, the video keeps the keyframes that it has."""
    displaced = connection.scalar(select(videos.c.next_reel_id).where(videos.c.id == video_id))
    connection.execute(update(videos).where(videos.c.id == video_id).values(next_reel_id=reel_id))
    drop_unused(connection, [displaced])
    if connection.scalar(select(reels.c.seconds).where(reels.c.id == reel_id)) is not None:
        _promote(connection, reel_id)


def _promote(connection: Connection, reel_id: str) -> None:
    waiting = videos.c.next_reel_id == reel_id
    if replaced := connection.execute(select(videos.c.id, videos.c.reel_id).where(waiting)).all():
        connection.execute(update(videos).where(waiting).values(reel_id=reel_id, next_reel_id=None))
        drop_unused(connection, [old for _, old in replaced])
        changes.log(connection, Change.KEYFRAMES, [video_id for video_id, _ in replaced])


def fill(connection: Connection, reel_id: str, reading: Reading) -> None:
    """Store a reading, unless the reel was erased in the meantime."""
    seconds = [keyframe.seconds for keyframe in reading.keyframes]
    if not connection.execute(update(reels).where(reels.c.id == reel_id).values(seconds=seconds)).rowcount:
        return
    rows = [
        {"reel_id": reel_id, "position": at, "jpeg": frame.jpeg} for at, frame in enumerate(reading.keyframes)
    ]
    upsert(connection, keyframes, rows)
    if rows and reading.space and reading.vectors is not None:
        put_vectors(connection, reading.space, {reel_id: reading.vectors})
    if reading.sound is not None:
        put_summary(connection, reel_id, "sound", reading.sound)
    _promote(connection, reel_id)


def fail(connection: Connection, reel_id: str, error: str) -> None:
    connection.execute(
        update(reels).where(reels.c.id == reel_id, reels.c.seconds.is_(None)).values(error=error)
    )


def put_vectors(connection: Connection, space: Space, by_reel: dict[str, Floats]) -> None:
    if not connection.scalar(select(exists().where(spaces.c.name == space.name))):
        return  # another encoder has taken over since these were made
    rows = [
        {"reel_id": reel, "space": space.name, "data": packed(by_reel[reel])}
        for reel in find(connection, by_reel)
    ]
    upsert(connection, vectors, rows)
    if video_ids := connection.scalars(select(videos.c.id).where(videos.c.reel_id.in_(by_reel))).all():
        changes.log(connection, Change.KEYFRAMES, video_ids)


def put_summary(
    connection: Connection, reel_id: str, kind: Literal["sound", "descriptor"], values: Floats
) -> None:
    rows = [{"reel_id": reel, "kind": kind, "data": packed(values)} for reel in find(connection, [reel_id])]
    upsert(connection, summaries, rows)


def keyframes_of(connection: Connection, reel: Reel) -> list[Keyframe]:
    jpegs = select(keyframes.c.jpeg).where(keyframes.c.reel_id == reel.id).order_by(keyframes.c.position)
    return list(map(Keyframe, reel.seconds or [], connection.scalars(jpegs)))


def jpeg(connection: Connection, reel_id: str | None, position: int) -> bytes:
    wanted = keyframes.c.reel_id == reel_id, keyframes.c.position == position
    found: bytes | None = connection.scalar(select(keyframes.c.jpeg).where(*wanted))
    if found is None:
        raise NotFound("There is no such keyframe. They are numbered from 0.")
    return found


def vectors_of(connection: Connection, reel_id: str, space: Space) -> Floats | None:
    data = connection.scalar(
        select(vectors.c.data).where(vectors.c.reel_id == reel_id, vectors.c.space == space.name)
    )
    return None if data is None else unpacked(data, space)


def of_videos(
    connection: Connection, space: Space, video_ids: Sequence[str] | None = None, newest: int | None = None
) -> Iterator[Pictured]:
    """The keyframe vectors of all videos, of some, or of the newest."""
    query = select(*videos.c["id", "user_id"], NOT_PRIVATE, videos.c.published_at, vectors.c.data).join(
        vectors, (vectors.c.reel_id == videos.c.reel_id) & (vectors.c.space == space.name)
    )
    if newest:
        times = select(videos.c.published_at).where(videos.c.reel_id.is_not(None))
        oldest = connection.scalar(times.order_by(videos.c.published_at.desc()).offset(newest).limit(1))
        query = query if oldest is None else query.where(videos.c.published_at >= oldest)
    query = (
        query.execution_options(yield_per=2_000)
        if video_ids is None
        else query.where(videos.c.id.in_(video_ids))
    )
    for video_id, owner, shared, published_at, data in connection.execute(query):
        yield Pictured(video_id, owner, shared, published_at, unpacked(data, space))


def unencoded(connection: Connection, space: Space) -> Sequence[str]:
    """Reels that have keyframes, but no vectors in this space."""
    encoded = exists().where(vectors.c.reel_id == keyframes.c.reel_id, vectors.c.space == space.name)
    return connection.scalars(select(keyframes.c.reel_id).where(keyframes.c.position == 0, ~encoded)).all()


def count_keyframes(connection: Connection, private_too: bool = False) -> int:
    """Of stored videos."""
    query = select(func.count()).where(keyframes.c.reel_id == videos.c.reel_id)
    return connection.scalar(query if private_too else query.where(NOT_PRIVATE)) or 0


def sample_keyframes(connection: Connection, most: int) -> list[Keyframe]:
    """From videos that are not private. Reel ids are random, so their order is a fair sample."""
    query = select(keyframes.c.jpeg).where(keyframes.c.reel_id == videos.c.reel_id, NOT_PRIVATE)
    ordered = query.order_by(keyframes.c.position, keyframes.c.reel_id).limit(most)
    return [Keyframe(None, jpeg) for jpeg in connection.scalars(ordered)]


def drop_unused(connection: Connection, reel_ids: Iterable[str | None]) -> None:
    """Delete those of these reels that no video and no suggestion has. Whatever lets go of one calls this."""
    holders = (videos.c.reel_id, videos.c.next_reel_id, suggestions.c.reel_id)
    statement = delete(reels).where(*(~exists().where(holder == reels.c.id) for holder in holders))
    for batch in batches(filter(None, reel_ids)):
        connection.execute(statement.where(reels.c.id.in_(batch)))
