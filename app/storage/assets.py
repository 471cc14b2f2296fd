"""Assets. Each is what is kept of one upload's file: its keyframes, and what extractors read from it."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.encoders.base import Space
from app.errors import NotFound
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Extraction, Results
from app.index.matches import VideoVectors
from app.media.keyframe import Keyframe
from app.runtime.batches import batches
from app.storage import changes, extractions, schema
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import assets, keyframes, spaces, suggestions, videos
from app.storage.visibility import NOT_PRIVATE


class MediaFeatures(NamedTuple):
    """What the quick extractors made of an upload."""

    keyframes: Sequence[Keyframe]
    results: Results = Results()
    failed: Sequence[str] = ()


class Asset(NamedTuple):
    id: str
    user_id: str
    created_at: float
    seconds: list[float | None] | None
    error: str | None
    source: str | None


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


def fill(connection: Connection, asset_id: str, features: MediaFeatures) -> bool:
    """False if the asset was erased in the meantime."""
    seconds = [keyframe.seconds for keyframe in features.keyframes]
    if not connection.execute(update(assets).where(assets.c.id == asset_id).values(seconds=seconds)).rowcount:
        return False
    rows = [
        {"asset_id": asset_id, "position": at, "jpeg": frame.jpeg}
        for at, frame in enumerate(features.keyframes)
    ]
    upsert(connection, keyframes, rows)
    for found in features.results:
        if found.extractor == KeyframeVectors.name:
            put_vectors(connection, {asset_id: found})
        else:
            extractions.put(connection, "asset", asset_id, [found])
    _promote(connection, asset_id)
    return True


def fail(connection: Connection, asset_id: str, error: str) -> None:
    connection.execute(
        update(assets).where(assets.c.id == asset_id, assets.c.seconds.is_(None)).values(error=error)
    )


def put_vectors(connection: Connection, by_asset: Mapping[str, Extraction]) -> None:
    """Beside those of another space. None are kept of an encoder that has been replaced since."""
    known = connection.scalars(select(spaces.c.name)).all()
    kept = (asset for asset in find(connection, by_asset) if by_asset[asset].model in known)
    upsert(connection, schema.extractions, [extractions.row("asset", key, by_asset[key]) for key in kept])
    if video_ids := connection.scalars(select(videos.c.id).where(videos.c.asset_id.in_(by_asset))).all():
        changes.log(connection, Change.KEYFRAMES, video_ids)


def keyframes_of(connection: Connection, asset: Asset) -> list[Keyframe]:
    jpegs = select(keyframes.c.jpeg).where(keyframes.c.asset_id == asset.id).order_by(keyframes.c.position)
    return list(map(Keyframe, asset.seconds or [], connection.scalars(jpegs)))


def jpeg(connection: Connection, asset_id: str | None, position: int) -> bytes:
    wanted = keyframes.c.asset_id == asset_id, keyframes.c.position == position
    found: bytes | None = connection.scalar(select(keyframes.c.jpeg).where(*wanted))
    if found is None:
        raise NotFound("There is no such keyframe. They are numbered from 0.")
    return found


def of_videos(
    connection: Connection, space: Space, video_ids: Sequence[str] | None = None, newest: int | None = None
) -> Iterator[VideoVectors]:
    """The keyframe vectors of all videos, of some, or of the newest."""
    stored = schema.extractions
    query = select(*videos.c["id", "user_id", "published_at"], NOT_PRIVATE.label("shared"), stored.c.data)
    query = query.join(stored, stored.c.asset_id == videos.c.asset_id)
    query = query.where(extractions.made_by(KeyframeVectors.name, space.name))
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
        yield VideoVectors(row.id, row.user_id, row.shared, row.published_at, KeyframeVectors.loads(row.data))


def unencoded(connection: Connection, space: Space) -> Sequence[str]:
    """Assets that have keyframes, but no vectors in this space."""
    encoded = exists().where(
        schema.extractions.c.asset_id == keyframes.c.asset_id,
        extractions.made_by(KeyframeVectors.name, space.name),
    )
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
