"""Keeps the vectors of the operator's terms, and the words of the text model."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "term_vectors",
        sa.Column("model", KEY, primary_key=True),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("complete_for", sa.Text()),
    )
    op.create_table(
        "word_counts",
        sa.Column("video_id", KEY, sa.ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
