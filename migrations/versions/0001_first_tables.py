"""The first tables."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "categories",
        sa.Column("name", KEY, nullable=False),
        sa.Column("tags", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("disagreement", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "changes",
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("keys", sa.JSON(none_as_null=True), nullable=False),
    )
    op.create_index("ix_changes_revision", "changes", ["revision"])
    op.create_table(
        "classifiers",
        sa.Column("sense", KEY, nullable=False),
        sa.Column("tag", KEY, nullable=False),
        sa.Column("space", KEY, nullable=True),
        sa.Column("parameters", sa.LargeBinary(), nullable=False),
        sa.Column("figures", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("sense", "tag"),
    )
    op.create_table(
        "codebooks",
        sa.Column("kind", KEY, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("kind"),
    )
    op.create_table(
        "erasures",
        sa.Column("digest", KEY, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", KEY, nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("payload", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("bytes", sa.BigInteger(), nullable=False),
        sa.Column("user_id", KEY, nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=True),
        sa.Column("progress", sa.Text(), nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_jobs_status", "jobs", ["status", "queue", "created_at"])
    op.create_index("ix_jobs_user_id", "jobs", ["user_id", "lease_until"])
    op.create_table(
        "models",
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("report", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("parameters", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("version"),
    )
    op.create_table(
        "preferences",
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("tag", KEY, nullable=False),
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "tag"),
    )
    op.create_table(
        "reels",
        sa.Column("id", KEY, nullable=False),
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("seconds", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("source", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reels_user_id", "reels", ["user_id"])
    op.create_table(
        "spaces",
        sa.Column("name", KEY, nullable=False),
        sa.Column("dimensions", sa.Integer(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("keyframes", sa.BigInteger(), nullable=False),
        sa.Column("codebook", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
    state = op.create_table(
        "state",
        sa.Column("site_id", KEY, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("pruned_to", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("site_id"),
    )
    op.create_table(
        "subscriptions",
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("channel_id", KEY, nullable=False),
        sa.PrimaryKeyConstraint("user_id", "channel_id"),
    )
    op.create_index("ix_subscriptions_channel_id", "subscriptions", ["channel_id"])
    op.create_table(
        "suggestions",
        sa.Column("id", KEY, nullable=False),
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("request", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("running", sa.Boolean(), nullable=False),
        sa.Column("degraded", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("shown", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("video_id", KEY, nullable=True),
        sa.Column("reel_id", KEY, nullable=True),
        sa.Column("sighting", sa.LargeBinary(), nullable=True),
        sa.Column("error", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_suggestions_created_at", "suggestions", ["created_at"])
    op.create_index("ix_suggestions_reel_id", "suggestions", ["reel_id"])
    op.create_index("ix_suggestions_user_id", "suggestions", ["user_id"])
    op.create_index("ix_suggestions_video_id", "suggestions", ["video_id"])
    op.create_table(
        "tag_lists",
        sa.Column("name", KEY, nullable=False),
        sa.Column("tags", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tallies",
        sa.Column("metric", KEY, nullable=False),
        sa.Column("labels", KEY, nullable=False),
        sa.Column("part", KEY, nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("metric", "labels", "part"),
    )
    op.create_table(
        "videos",
        sa.Column("id", KEY, nullable=False),
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("tags", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("published_at", sa.Double(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("visibility", sa.Text(), nullable=True),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("concept", sa.Text(), nullable=True),
        sa.Column("reel_id", KEY, nullable=True),
        sa.Column("next_reel_id", KEY, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_videos_next_reel_id", "videos", ["next_reel_id"])
    op.create_index("ix_videos_reel_id", "videos", ["reel_id"])
    op.create_index("ix_videos_user_id", "videos", ["user_id", "id"])
    op.create_table(
        "workers",
        sa.Column("id", KEY, nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "category_videos",
        sa.Column("category", KEY, nullable=False),
        sa.Column("video_id", KEY, nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["category"], ["categories.name"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["video_id"], ["videos.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("category", "video_id"),
    )
    op.create_index("ix_category_videos_video_id", "category_videos", ["video_id"])
    op.create_table(
        "feedback",
        sa.Column("video_id", KEY, nullable=False),
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("shown", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("taken", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("shown_count", sa.Integer(), nullable=False),
        sa.Column("taken_count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["video_id"], ["videos.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("video_id"),
    )
    op.create_index("ix_feedback_at", "feedback", ["at"])
    op.create_index("ix_feedback_user_id", "feedback", ["user_id"])
    op.create_table(
        "keyframes",
        sa.Column("reel_id", KEY, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["reel_id"], ["reels.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reel_id", "position"),
    )
    op.create_table(
        "model_users",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("user_id", KEY, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["models.version"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", "user_id"),
    )
    op.create_index("ix_model_users_user_id", "model_users", ["user_id"])
    op.create_table(
        "pairs",
        sa.Column("source", KEY, nullable=False),
        sa.Column("instance", KEY, nullable=False),
        sa.Column("category", KEY, nullable=False),
        sa.Column("frequency", sa.Double(), nullable=False),
        sa.Column("patterns", sa.Integer(), nullable=False),
        sa.Column("proper", sa.Boolean(), nullable=False),
        sa.Column("video_id", KEY, nullable=True),
        sa.ForeignKeyConstraint(["video_id"], ["videos.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("source", "instance", "category"),
    )
    op.create_index("ix_pairs_category", "pairs", ["category"])
    op.create_index("ix_pairs_instance", "pairs", ["instance"])
    op.create_index("ix_pairs_video_id", "pairs", ["video_id"])
    op.create_table(
        "summaries",
        sa.Column("reel_id", KEY, nullable=False),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["reel_id"], ["reels.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reel_id", "kind"),
    )
    op.create_table(
        "tag_vectors",
        sa.Column("space", KEY, nullable=False),
        sa.Column("tag", KEY, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["space"], ["spaces.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("space", "tag"),
    )
    op.create_table(
        "vectors",
        sa.Column("reel_id", KEY, nullable=False),
        sa.Column("space", KEY, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["reel_id"], ["reels.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reel_id", "space"),
    )
    op.bulk_insert(state, [{"site_id": uuid4().hex, "revision": 0, "pruned_to": 0}])
