"""The results of every extractor, in one table. A row goes with the asset, suggestion or video that has it.

What rests on the file belongs to its asset. What rests on the form belongs to the suggestion, and is
copied to the video that confirms it.
"""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import ColumnElement, Connection, FromClause, bindparam, delete, select

from app.extractors.results import Extraction, Results
from app.storage.database import upsert
from app.storage.schema import extractions, spaces, videos

Holder = Literal["asset", "suggestion", "video"]
_OF_SUBJECTS = (
    select(*extractions.c["extractor", "model", "data", "asset_id"])
    .where(extractions.c.subject.in_(bindparam("subjects")))
    .where(extractions.c.model.not_in(select(spaces.c.name).where(~spaces.c.active)))  # it does not serve yet
    .order_by(extractions.c.extractor)
)


def row(holder: Holder, key: str, found: Extraction) -> dict[str, object]:
    named = {"subject": f"{holder}:{key}", f"{holder}_id": key}
    return named | {"extractor": found.extractor, "model": found.model, "data": found.data}


def put(connection: Connection, holder: Holder, key: str, found: Iterable[Extraction]) -> None:
    """Each replaces what its extractor gave before."""
    for one in found:
        remove(connection, holder, key, one.extractor)
        upsert(connection, extractions, [row(holder, key, one)])


def remove(connection: Connection, holder: Holder, key: str, extractor: str | None = None) -> None:
    held = delete(extractions).filter_by(subject=f"{holder}:{key}")
    connection.execute(held.filter_by(extractor=extractor) if extractor else held)


def load(
    connection: Connection, asset: str | None = None, suggestion: str | None = None, video: str | None = None
) -> Results:
    keys = {"asset": asset, "suggestion": suggestion, "video": video}
    subjects = [f"{holder}:{key}" for holder, key in keys.items() if key]
    rows = connection.execute(_OF_SUBJECTS, {"subjects": subjects})
    return Results(Extraction(name, model, data, not asset_id) for name, model, data, asset_id in rows)


def with_published_tags(connection: Connection, extractor: str, most: int) -> list[tuple[bytes, list[str]]]:
    """What an extractor of the form found for the latest videos, each beside the video's tags."""
    query = select(extractions.c.data, videos.c.tags).join(videos, videos.c.id == extractions.c.video_id)
    query = query.where(extractions.c.extractor == extractor, extractions.c.data != b"")
    return [
        (row.data, row.tags)
        for row in connection.execute(query.order_by(videos.c.published_at.desc()).limit(most))
    ]


def made_by(extractor: str, model: str, table: FromClause = extractions) -> ColumnElement[bool]:
    """For queries over many assets."""
    return (table.c.extractor == extractor) & (table.c.model == model)
