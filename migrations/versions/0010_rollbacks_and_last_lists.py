"""Notes which model versions were rolled back, and how long a suggestion's last list was."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("models", sa.Column("rolled_back", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE models SET rolled_back = version > COALESCE((SELECT version FROM models WHERE active), 0)"
    )
    op.add_column("suggestions", sa.Column("listed", sa.Integer()))
