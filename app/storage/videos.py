"""Reading stored videos."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, Executable, func, select

from app.batches import batches
from app.corpus.terms import DESCRIPTION_CHARACTERS
from app.corpus.video import Audience, Video
from app.records import VideoRecord
from app.storage.database import among
from app.storage.schema import videos


class StoredVideo(NamedTuple):
    id: str
    user_id: str
    tags: list[str]
    published_at: float
    updated_at: float | None = None
    title: str | None = None
    description: str | None = None
    visibility: str | None = None
    channel: str | None = None
    concept: str | None = None
    reel_id: str | None = None
    next_reel_id: str | None = None

    def record(self) -> VideoRecord:
        fields = {name: value for name, value in self._asdict().items() if name in VideoRecord.model_fields}
        for name in ("published_at", "updated_at"):
            if fields[name] is not None:
                fields[name] = datetime.fromtimestamp(fields[name], UTC)
        return VideoRecord.model_construct(**fields)


def find(connection: Connection, video_ids: Iterable[str]) -> dict[str, StoredVideo]:
    return {
        row.id: StoredVideo(*row)
        for batch in batches(video_ids)
        for row in connection.execute(select(videos).where(among(connection, videos.c.id, batch)))
    }


def page(connection: Connection, user_id: str | None, after: str, size: int | None) -> Iterator[StoredVideo]:
    query = select(videos).where(videos.c.id > after).order_by(videos.c.id).limit(size)
    if user_id is not None:
        query = query.where(videos.c.user_id == user_id)
    return (StoredVideo(*row) for row in connection.execute(query.execution_options(yield_per=1_000)))


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(videos)) or 0


def _for_corpus(connection: Connection, query: Executable) -> Iterator[Video]:
    for video_id, user_id, published_at, tags, visibility, *texts in connection.execute(query):
        yield Video(
            video_id, user_id, published_at, tags, Audience.of(visibility), *(text or "" for text in texts)
        )


_CORPUS_COLUMNS = select(
    *videos.c["id", "user_id", "published_at", "tags", "visibility", "title"],
    func.substr(videos.c.description, 1, DESCRIPTION_CHARACTERS),
    *videos.c["channel", "concept"],
).order_by(videos.c.published_at, videos.c.id)


def in_time_order(connection: Connection, video_ids: Sequence[str] | None = None) -> Iterator[Video]:
    """All videos, or those of a batch of ids, as the corpus takes them."""
    if video_ids is None:
        return _for_corpus(connection, _CORPUS_COLUMNS.execution_options(yield_per=5_000))
    return _for_corpus(connection, _CORPUS_COLUMNS.where(videos.c.id.in_(video_ids)))
