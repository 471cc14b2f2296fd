"""Reading stored videos."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, null, select

from app.corpus.terms import DESCRIPTION_CHARACTERS
from app.corpus.video import Audience, Video
from app.language.tags import distinct, other_than
from app.records import Form, VideoRecord
from app.runtime.batches import batches
from app.storage.database import in_list
from app.storage.schema import videos
from app.storage.visibility import NOT_PRIVATE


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
    asset_id: str | None = None
    next_asset_id: str | None = None
    scheduled_at: float | None = None
    imported: str | None = None
    bulk_tags: list[str] | None = None
    captions: str | None = None

    @property
    def chosen_tags(self) -> list[str]:
        """Those that a person chose for this video, which are all that reeltag learns from."""
        return other_than(self.tags, self.bulk_tags) if self.bulk_tags else self.tags

    def as_video(self) -> Video:
        texts = (text or "" for text in (self.title, self.description, self.channel, self.concept))
        return Video(
            self.id, self.user_id, self.published_at, self.chosen_tags, Audience.of(self.visibility), *texts
        )

    def form(self) -> Form:
        return Form(self.title or "", self.description or "", "", self.captions or "", self.channel or "")

    def record(self) -> VideoRecord:
        fields = {name: value for name, value in self._asdict().items() if name in VideoRecord.model_fields}
        fields["published_at"] = self.scheduled_at or self.published_at
        for name in ("published_at", "updated_at"):
            if fields[name] is not None:
                fields[name] = datetime.fromtimestamp(fields[name], UTC)
        return VideoRecord.model_construct(**fields)


_BUT_CAPTIONS = [null() if column is videos.c.captions else column for column in videos.c]


def find(connection: Connection, video_ids: Iterable[str]) -> dict[str, StoredVideo]:
    return {
        row.id: StoredVideo(*row)
        for batch in batches(video_ids)
        for row in connection.execute(select(videos).where(in_list(connection, videos.c.id, batch)))
    }


def page(
    connection: Connection, user_id: str | None, after: str, size: int | None, captions: bool = True
) -> Iterator[StoredVideo]:
    query = (
        select(*(videos.c if captions else _BUT_CAPTIONS))
        .where(videos.c.id > after)
        .order_by(videos.c.id)
        .limit(size)
    )
    if user_id is not None:
        query = query.where(videos.c.user_id == user_id)
    return (StoredVideo(*row) for row in connection.execute(query.execution_options(yield_per=200)))


def form_of_asset(connection: Connection, asset_id: str) -> Form:
    holding = (videos.c.asset_id == asset_id) | (videos.c.next_asset_id == asset_id)
    row = connection.execute(select(videos).where(holding).limit(1)).first()
    return StoredVideo(*row).form() if row else Form()


def recent_tags(
    connection: Connection, user_id: str, without: str | None, most_videos: int = 10
) -> list[str]:
    """Of a user's latest videos but one, newest first."""
    theirs = select(videos.c.tags, videos.c.bulk_tags).where(
        videos.c.user_id == user_id, videos.c.id != (without or "")
    )
    rows = connection.execute(theirs.order_by(videos.c.published_at.desc()).limit(most_videos))
    return list(distinct(tag for tags, bulk in rows for tag in other_than(tags, bulk or ())).values())


def newest_of(connection: Connection, user_id: str, most: int) -> list[StoredVideo]:
    query = select(videos.c.id).filter_by(user_id=user_id).order_by(videos.c.published_at.desc()).limit(most)
    return list(find(connection, connection.scalars(query).all()).values())


def shared_tags(connection: Connection) -> set[str]:
    """Those of videos that are not private, as they are spelled."""
    lists = connection.scalars(select(videos.c.tags).where(NOT_PRIVATE).execution_options(yield_per=5_000))
    return {tag for tags in lists for tag in tags}


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(videos)) or 0


_FOR_CORPUS = select(
    *(
        func.substr(column, 1, DESCRIPTION_CHARACTERS) if column is videos.c.description else column
        for column in _BUT_CAPTIONS
    )
).order_by(videos.c.published_at, videos.c.id)


def in_time_order(connection: Connection, video_ids: Sequence[str] | None = None) -> Iterator[Video]:
    """All videos, or those of a batch of ids, as the corpus takes them."""
    query = (
        _FOR_CORPUS.execution_options(yield_per=5_000)
        if video_ids is None
        else _FOR_CORPUS.where(videos.c.id.in_(video_ids))
    )
    return (StoredVideo._make(row).as_video() for row in connection.execute(query))
