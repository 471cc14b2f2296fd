"""The counted words that the text model is made of. A video's row goes when it is erased or rewritten."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, delete, insert, select

from app.classifiers.text_model import CountedVideo, TextModel
from app.corpus.video import Audience
from app.runtime.batches import batches
from app.storage.schema import videos, word_counts


def replace(connection: Connection, counted: Sequence[CountedVideo]) -> None:
    connection.execute(delete(word_counts))
    for batch in batches(counted, 500):
        stored = set(
            connection.scalars(select(videos.c.id).where(videos.c.id.in_([one.id for one in batch])))
        )
        if rows := [{"video_id": one.id, "data": one.counts} for one in batch if one.id in stored]:
            connection.execute(insert(word_counts), rows)


def remove(connection: Connection, video_ids: Collection[str]) -> None:
    for batch in batches(video_ids):
        connection.execute(delete(word_counts).where(word_counts.c.video_id.in_(batch)))


def load(connection: Connection) -> TextModel | None:
    query = select(*videos.c["id", "user_id", "visibility"], word_counts.c.data).join(word_counts)
    rows = connection.execute(query.order_by(videos.c.published_at, videos.c.id))
    return TextModel.of(
        [CountedVideo(row.id, row.user_id, Audience.of(row.visibility), row.data) for row in rows]
    )
