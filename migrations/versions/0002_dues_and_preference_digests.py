"""Notes the work that withdrawals leave to do, and keys preferences by a digest of their tag."""

import time
from hashlib import blake2b

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _add_dues()
    _rekey_preferences()


def _add_dues() -> None:
    dues = op.create_table(
        "dues",
        sa.Column("kind", KEY, primary_key=True),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("latest", sa.Double(), nullable=False),
    )
    if op.get_bind().scalar(
        sa.text("SELECT EXISTS (SELECT 1 FROM videos) OR EXISTS (SELECT 1 FROM erasures)")
    ):
        op.bulk_insert(dues, [{"kind": "purge", "since": time.time(), "latest": time.time()}])


def _rekey_preferences() -> None:
    op.rename_table("preferences", "old_preferences")
    preferences = op.create_table(
        "preferences",
        sa.Column("user_id", KEY, primary_key=True),
        sa.Column("digest", KEY, primary_key=True),
        sa.Column("tag", KEY, nullable=False),
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
    )
    old = sa.text("SELECT * FROM old_preferences").execution_options(yield_per=1_000)
    for batch in op.get_bind().execute(old).mappings().partitions(1_000):
        rows = [{**row, "digest": blake2b(row["tag"].encode(), digest_size=16).hexdigest()} for row in batch]
        op.bulk_insert(preferences, rows)
    op.drop_table("old_preferences")
