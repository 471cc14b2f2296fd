"""Composes ids (NFC), takes dates out of the future, and notes imported values and suggestions' sizes."""

import time
import unicodedata
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_HIDDEN = "videos.visibility NOT IN ('public', '')"


def upgrade() -> None:
    op.add_column("videos", sa.Column("scheduled_at", sa.Double()))
    op.add_column("videos", sa.Column("imported", sa.Text()))
    op.add_column("suggestions", sa.Column("bytes", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_suggestions_bytes", "suggestions", ["user_id", "bytes"])
    now = time.time()
    for statement in (
        "UPDATE suggestions SET bytes = 16384 + length(replace(CAST(request AS TEXT), ' ', ''))",
        "UPDATE videos SET updated_at = :now WHERE updated_at > :tomorrow",
        "UPDATE erasures SET at = :now WHERE at > :tomorrow",
        "UPDATE videos SET scheduled_at = published_at, "
        "published_at = CASE WHEN updated_at < :now THEN updated_at ELSE :now END WHERE published_at > :now",
        # A codebook that may have seen private keyframes counts as outgrown, and is learned again.
        "UPDATE spaces SET keyframes = 0 WHERE codebook IS NOT NULL AND EXISTS "
        f"(SELECT 1 FROM videos JOIN keyframes ON keyframes.reel_id = videos.reel_id WHERE {_HIDDEN})",
        "UPDATE state SET site_id = :site",  # so that no snapshot is read
    ):
        op.get_bind().execute(sa.text(statement), {"now": now, "tomorrow": now + 86_400, "site": uuid4().hex})
    _compose_ids()


def _compose_ids() -> None:
    connection = op.get_bind()
    (metadata := sa.MetaData()).reflect(connection)
    videos, reels, suggestions = (metadata.tables[name] for name in ("videos", "reels", "suggestions"))
    renamed, held = _decomposed(videos.c.id), set()
    for old, new in renamed.items():
        rows = connection.execute(sa.select(videos).where(videos.c.id.in_([old, new]))).mappings().all()
        held |= {row[name] for row in rows for name in ("reel_id", "next_reel_id")} - {None}
        write = videos.update().where(videos.c.id == new) if len(rows) > 1 else videos.insert()
        connection.execute(write.values(_merged(list(map(dict, rows))) | {"id": new}))
    for table in metadata.sorted_tables:
        for name in ("user_id", "channel_id", "video_id"):
            if name in table.c:
                _rename(table, table.c[name])
    for old in renamed:
        connection.execute(videos.delete().where(videos.c.id == old))
    holders = videos.c.reel_id, videos.c.next_reel_id, suggestions.c.reel_id
    for reel in held:
        if not any(connection.scalar(sa.select(sa.exists().where(holder == reel))) for holder in holders):
            for part in (metadata.tables[name] for name in ("keyframes", "vectors", "summaries")):
                connection.execute(part.delete().where(part.c.reel_id == reel))
            connection.execute(reels.delete().where(reels.c.id == reel))


def _decomposed(column: sa.Column[str]) -> dict[str, str]:
    values = op.get_bind().scalars(sa.select(column).where(column.is_not(None)).distinct())
    return {value: composed for value in values if (composed := unicodedata.normalize("NFC", value)) != value}


def _merged(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """One video under both forms of its id: the later values hold, and it is hidden if either was."""
    rows.sort(key=lambda row: row["updated_at"] or 0)
    merged = {name: value for row in rows for name, value in row.items() if value is not None}
    hidden = [row["visibility"] for row in rows if row["visibility"] not in (None, "", "public")]
    return merged | ({"visibility": hidden[-1]} if hidden else {})


def _rename(table: sa.Table, column: sa.Column[str]) -> None:
    """A row that then has the key of another gives way to it."""
    connection, twin = op.get_bind(), table.alias()
    for old, new in _decomposed(column).items():
        if column.primary_key:
            same = (twin.c[key.name] == (new if key is column else key) for key in table.primary_key)
            connection.execute(table.delete().where(column == old, sa.exists().where(*same)))
        connection.execute(table.update().where(column == old).values({column.name: new}))
