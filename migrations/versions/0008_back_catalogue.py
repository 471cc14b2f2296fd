"""Keeps the review of the back catalogue, and which tags were accepted in bulk."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("videos", sa.Column("bulk_tags", sa.JSON()))
    op.create_table(
        "reviews",
        _video_id(),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("proposed", sa.JSON(), nullable=False),
    )
    op.create_table("deliveries", _video_id(), sa.Column("tags", sa.JSON(), nullable=False))


def _video_id() -> sa.Column[str]:
    return sa.Column("video_id", KEY, sa.ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True)
