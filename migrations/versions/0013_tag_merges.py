"""Keeps the tags that the operator has merged."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "tag_merges",
        sa.Column("digest", KEY, primary_key=True),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("merged_into", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
