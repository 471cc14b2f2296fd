"""Keeps the results of all extractors in one table, and queues descriptors as slow extraction."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    extractions = op.create_table(
        "extractions",
        *(sa.Column(name, KEY, primary_key=True) for name in ("subject", "extractor", "model")),
        sa.Column("asset_id", KEY, sa.ForeignKey("assets.id", ondelete="CASCADE")),
        sa.Column("suggestion_id", KEY, sa.ForeignKey("suggestions.id", ondelete="CASCADE"), index=True),
        sa.Column("video_id", KEY, sa.ForeignKey("videos.id", ondelete="CASCADE"), index=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Index("ix_extractions_asset_id", "asset_id", "extractor", "model"),
    )
    op.execute(
        "INSERT INTO extractions (subject, extractor, model, asset_id, data) "
        "SELECT 'asset:' || asset_id, kind, CASE kind WHEN 'sound' THEN 'summary-1' ELSE 'toderici-1' END, "
        "asset_id, data FROM summaries"
    )
    vectors = sa.text("SELECT asset_id, space, data, dimensions FROM vectors JOIN spaces ON name = space")
    for batch in op.get_bind().execute(vectors.execution_options(yield_per=1_000)).partitions(1_000):
        rows = [
            {"subject": f"asset:{asset_id}", "extractor": "keyframe-vectors", "model": space}
            | {"asset_id": asset_id, "data": width.to_bytes(4, "little") + data}
            for asset_id, space, data, width in batch
        ]
        op.bulk_insert(extractions, rows)
    op.drop_table("vectors")
    op.drop_table("summaries")
    _requeue_descriptors()


def _requeue_descriptors() -> None:
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=op.get_bind())
    for job in op.get_bind().execute(jobs.select().filter_by(kind="describe")).all():
        waiting = [] if job.status == "done" else ["descriptor"]
        payload = job.payload | {"waiting": waiting, "failed": []}
        changed = {"id": f"asset:{job.id}", "kind": "extract-file", "queue": "slow", "payload": payload}
        op.get_bind().execute(jobs.update().filter_by(id=job.id).values(changed))
