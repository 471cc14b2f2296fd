"""The keyframes and vectors of uploads. An asset holds those of one upload."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.encoders.base import Space
from app.errors import NotFound
from app.index.matches import VideoVectors
from app.media.keyframe import Keyframe
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import assets, keyframes, spaces, suggestions, summaries, vectors, videos
from app.storage.visibility import NOT_PRIVATE


class MediaFeatures(NamedTuple):
    """What a worker made of an upload."""

    keyframes: Sequence[Keyframe]
    space: Space | None = None
    vectors: Floats | None = None
    sound: Floats | None = None
    descriptor: Floats | None = None


class Asset(NamedTuple):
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


def create(connection: Connection, asset_id: str, user_id: str, source: str | None = None) -> None:
    connection.execute(
        insert(assets), {"id": asset_id, "user_id": user_id, "created_at": time.time(), "source": source}
    )


def find(connection: Connection, asset_ids: Iterable[str | None]) -> dict[str, Asset]:
    return {
        row.id: Asset(*row)
        for batch in batches(filter(None, asset_ids))
        for row in connection.execute(select(assets).where(assets.c.id.in_(batch)))
    }


def attach(connection: Connection, video_id: str, asset_id: str) -> None:
    """Give a video this asset. Until the asset has been read, the video keeps the keyframes that it has."""
    displaced = connection.scalar(select(videos.c.next_asset_id).where(videos.c.id == video_id))
    connection.execute(update(videos).where(videos.c.id == video_id).values(next_asset_id=asset_id))
    drop_unused(connection, [displaced])
    if connection.scalar(select(assets.c.seconds).where(assets.c.id == asset_id)) is not None:
        _promote(connection, asset_id)


def _promote(connection: Connection, asset_id: str) -> None:
    waiting = videos.c.next_asset_id == asset_id
    if replaced := connection.execute(select(videos.c.id, videos.c.asset_id).where(waiting)).all():
        connection.execute(update(videos).where(waiting).values(asset_id=asset_id, next_asset_id=None))
        drop_unused(connection, [old for _, old in replaced])
        changes.log(connection, Change.KEYFRAMES, [video_id for video_id, _ in replaced])


def fill(connection: Connection, asset_id: str, features: MediaFeatures) -> None:
    """Store a reading, unless the asset was erased in the meantime."""
    seconds = [keyframe.seconds for keyframe in features.keyframes]
    if not connection.execute(update(assets).where(assets.c.id == asset_id).values(seconds=seconds)).rowcount:
        return
    rows = [
        {"asset_id": asset_id, "position": at, "jpeg": frame.jpeg}
        for at, frame in enumerate(features.keyframes)
    ]
    upsert(connection, keyframes, rows)
    if rows and features.space and features.vectors is not None:
        put_vectors(connection, features.space, {asset_id: features.vectors})
    if features.sound is not None:
        put_summary(connection, asset_id, "sound", features.sound)
    _promote(connection, asset_id)


def fail(connection: Connection, asset_id: str, error: str) -> None:
    connection.execute(
        update(assets).where(assets.c.id == asset_id, assets.c.seconds.is_(None)).values(error=error)
    )


def put_vectors(connection: Connection, space: Space, by_asset: dict[str, Floats]) -> None:
    if not connection.scalar(select(exists().where(spaces.c.name == space.name))):
        return  # another encoder has taken over since these were made
    rows = [
        {"asset_id": asset, "space": space.name, "data": packed(by_asset[asset])}
        for asset in find(connection, by_asset)
    ]
    upsert(connection, vectors, rows)
    if video_ids := connection.scalars(select(videos.c.id).where(videos.c.asset_id.in_(by_asset))).all():
        changes.log(connection, Change.KEYFRAMES, video_ids)


def put_summary(
    connection: Connection, asset_id: str, kind: Literal["sound", "descriptor"], values: Floats
) -> None:
    rows = [
        {"asset_id": asset, "kind": kind, "data": packed(values)} for asset in find(connection, [asset_id])
    ]
    upsert(connection, summaries, rows)


def keyframes_of(connection: Connection, asset: Asset) -> list[Keyframe]:
    jpegs = select(keyframes.c.jpeg).where(keyframes.c.asset_id == asset.id).order_by(keyframes.c.position)
    return list(map(Keyframe, asset.seconds or [], connection.scalars(jpegs)))


def jpeg(connection: Connection, asset_id: str | None, position: int) -> bytes:
    wanted = keyframes.c.asset_id == asset_id, keyframes.c.position == position
    found: bytes | None = connection.scalar(select(keyframes.c.jpeg).where(*wanted))
    if found is None:
        raise NotFound("There is no such keyframe. They are numbered from 0.")
    return found


def vectors_of(connection: Connection, asset_id: str, space: Space) -> Floats | None:
    data = connection.scalar(
        select(vectors.c.data).where(vectors.c.asset_id == asset_id, vectors.c.space == space.name)
    )
    return None if data is None else unpacked(data, space)


def of_videos(
    connection: Connection, space: Space, video_ids: Sequence[str] | None = None, newest: int | None = None
) -> Iterator[VideoVectors]:
    """The keyframe vectors of all videos, of some, or of the newest."""
    query = select(
        *videos.c["id", "user_id"], NOT_PRIVATE.label("shared"), videos.c.published_at, vectors.c.data
    ).join(vectors, (vectors.c.asset_id == videos.c.asset_id) & (vectors.c.space == space.name))
    if newest:
        times = select(videos.c.published_at).where(videos.c.asset_id.is_not(None))
        oldest = connection.scalar(times.order_by(videos.c.published_at.desc()).offset(newest).limit(1))
        query = query if oldest is None else query.where(videos.c.published_at >= oldest)
    query = (
        query.execution_options(yield_per=2_000)
        if video_ids is None
        else query.where(videos.c.id.in_(video_ids))
    )
    for row in connection.execute(query):
        yield VideoVectors(row.id, row.user_id, row.shared, row.published_at, unpacked(row.data, space))


def unencoded(connection: Connection, space: Space) -> Sequence[str]:
    """Assets that have keyframes, but no vectors in this space."""
    encoded = exists().where(vectors.c.asset_id == keyframes.c.asset_id, vectors.c.space == space.name)
    return connection.scalars(select(keyframes.c.asset_id).where(keyframes.c.position == 0, ~encoded)).all()


def count_keyframes(connection: Connection, private_too: bool = False) -> int:
    """Of stored videos."""
    query = select(func.count()).where(keyframes.c.asset_id == videos.c.asset_id)
    return connection.scalar(query if private_too else query.where(NOT_PRIVATE)) or 0


def sample_keyframes(connection: Connection, most: int) -> list[Keyframe]:
    """From videos that are not private. Asset ids are random, so their order is a fair sample."""
    query = select(keyframes.c.jpeg).where(keyframes.c.asset_id == videos.c.asset_id, NOT_PRIVATE)
    ordered = query.order_by(keyframes.c.position, keyframes.c.asset_id).limit(most)
    return [Keyframe(None, jpeg) for jpeg in connection.scalars(ordered)]


def drop_unused(connection: Connection, asset_ids: Iterable[str | None]) -> None:
    """Delete those of these assets that no video and no suggestion has. Call it on letting go of one."""
    holders = (videos.c.asset_id, videos.c.next_asset_id, suggestions.c.asset_id)
    statement = delete(assets).where(*(~exists().where(holder == assets.c.id) for holder in holders))
    for batch in batches(filter(None, asset_ids)):
        connection.execute(statement.where(assets.c.id.in_(batch)))
