"""Gives tables and columns plain names, and notes when a subscription began."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_TABLES = {"reels": "assets", "dues": "due_jobs", "tallies": "metrics"}
_INDEXED = [("videos", "reel_id"), ("videos", "next_reel_id"), ("suggestions", "reel_id")]
_COLUMNS = [
    *((table, name, name.replace("reel", "asset")) for table, name in _INDEXED),
    *((table, "reel_id", "asset_id") for table in ("keyframes", "vectors", "summaries")),
    ("suggestions", "sighting", "visual"),
    ("classifiers", "sense", "modality"),
]


def upgrade() -> None:
    for old, new in _TABLES.items():
        op.rename_table(old, new)
    for table, old, new in _COLUMNS:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")
    for table, name in [*_INDEXED, ("reels", "user_id")]:
        op.drop_index(f"ix_{table}_{name}")
        table, name = _TABLES.get(table, table), name.replace("reel", "asset")
        op.create_index(f"ix_{table}_{name}", table, [name])
    op.execute("UPDATE jobs SET kind = 'read' WHERE kind = 'look'")
    op.execute(f"UPDATE jobs SET payload = {_renamed_key()} WHERE kind IN ('read', 'describe')")
    op.add_column("subscriptions", sa.Column("since", sa.Double()))


def _renamed_key() -> str:
    text = """replace(CAST(payload AS TEXT), '"reel"', '"asset"')"""
    return text if op.get_bind().dialect.name == "sqlite" else f"CAST({text} AS JSON)"
