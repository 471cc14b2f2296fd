"""Keeps the latest calls to the language model."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "language_model_calls",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("user_id", KEY, nullable=False, index=True),
        sa.Column("at", sa.Double(), nullable=False, index=True),
        sa.Column("digest", KEY),
        sa.Column("answer", sa.LargeBinary()),
        sa.Column("paused_until", sa.Double(), index=True),
    )
