"""Gives each kept model version its own classifiers and categories."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_TABLES = "classifiers", "categories", "category_videos"
_VERSIONS = "SELECT version FROM models UNION SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM models WHERE active)"


def upgrade() -> None:
    for table in reversed(_TABLES):
        op.execute(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        op.drop_table(table)
    op.create_table(
        "classifiers",
        _version(),
        sa.Column("sense", KEY, primary_key=True),
        sa.Column("tag", KEY, primary_key=True),
        sa.Column("space", KEY),
        sa.Column("parameters", sa.LargeBinary(), nullable=False),
        sa.Column("figures", sa.JSON(), nullable=False),
    )
    op.create_table(
        "categories",
        _version(),
        sa.Column("name", KEY, primary_key=True),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("disagreement", sa.Double(), nullable=False),
    )
    op.create_table(
        "category_videos",
        _version(),
        sa.Column("category", KEY, primary_key=True),
        sa.Column(
            "video_id", KEY, sa.ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True, index=True
        ),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version", "category"], ["categories.version", "categories.name"], ondelete="CASCADE"
        ),
    )
    for table in _TABLES:
        op.execute(f"INSERT INTO {table} SELECT * FROM ({_VERSIONS}) AS kept, old_{table}")
        op.drop_table(f"old_{table}")


def _version() -> sa.Column[int]:
    return sa.Column("version", sa.Integer(), primary_key=True, autoincrement=False)
