"""The tables. Times are seconds since 1970; `migrations/` creates and changes all of this."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

VERSION = "0013"
"""The newest migration."""

metadata = MetaData()
_Key = Text().with_variant(Text(collation="C"), "postgresql")  # sorts alike in both databases
_Json = JSON(none_as_null=True)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _part_of(name: str, whole: str) -> Column[Any]:
    return Column(name, ForeignKey(whole, ondelete="CASCADE"), primary_key=True)


def _model_version() -> Column[Any]:
    return Column("version", Integer, primary_key=True, autoincrement=False)


state = Table(
    "state",
    metadata,
    Column("site_id", _Key, primary_key=True),
    _required("revision", BigInteger),
    _required("pruned_to", BigInteger),
)

changes = Table(
    "changes",
    metadata,
    _required("revision", BigInteger, index=True),
    _required("at", Double),
    _required("kind", Text),
    _required("keys", _Json),
)

videos = Table(
    "videos",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("user_id", _Key),
    _required("tags", _Json),
    _required("published_at", Double),
    Column("updated_at", Double),
    Column("title", Text),
    Column("description", Text),
    Column("visibility", Text),
    Column("channel", Text),
    Column("concept", Text),
    Column("asset_id", _Key, index=True),
    Column("next_asset_id", _Key, index=True),  # takes over once it has been read
    Column("scheduled_at", Double),  # a stated `published_at` that lay in the future
    Column("imported", Text),  # digests of the values that imports have given; null if those are unknown
    Column("bulk_tags", _Json),  # accepted in bulk: where `tags` has them, nothing is learned from them
    Column("captions", Text),
    Index("ix_videos_user_id", "user_id", "id"),
)

erasures = Table(  # so that a late write cannot bring back what was deleted
    "erasures",
    metadata,
    Column("digest", _Key, primary_key=True),
    _required("at", Double),
)

due_jobs = Table(  # the long jobs that withdrawals have made due, with the time of the first and of the last
    "due_jobs",
    metadata,
    Column("kind", _Key, primary_key=True),
    _required("since", Double),
    _required("latest", Double),
)

assets = Table(  # what is kept of one upload's file, which a suggestion and a video can share
    "assets",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("user_id", _Key, index=True),
    _required("created_at", Double),
    Column("seconds", _Json),  # of each keyframe; null until the upload has been read
    Column("error", Text),
    Column("source", Text),  # tells an importer that it has read this file already
)

keyframes = Table(
    "keyframes",
    metadata,
    _part_of("asset_id", "assets.id"),
    Column("position", Integer, primary_key=True),
    _required("jpeg", LargeBinary),
)

spaces = Table(
    "spaces",
    metadata,
    Column("name", _Key, primary_key=True),
    _required("dimensions", Integer),
    _required("active", Boolean),
    _required("keyframes", BigInteger),  # how many the site had when the space was made
    Column("codebook", LargeBinary),
)

tag_vectors = Table(
    "tag_vectors",
    metadata,
    _part_of("space", "spaces.name"),
    Column("tag", _Key, primary_key=True),
    _required("data", LargeBinary),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("user_id", _Key, primary_key=True),
    Column("channel_id", _Key, primary_key=True, index=True),
    Column("since", Double),  # unknown for one that was imported
)

suggestions = Table(
    "suggestions",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("user_id", _Key, index=True),
    _required("created_at", Double, index=True),
    _required("request", _Json),
    _required("running", Boolean),
    _required("degraded", _Json),
    _required("shown", _Json),
    Column("video_id", _Key, index=True),  # the stored video that it is for, or that confirmed it
    Column("asset_id", _Key, index=True),
    Column("visual", LargeBinary),
    Column("error", _Json),
    _required("bytes", Integer, server_default="0"),  # what it counts towards its user's limit
    Column("listed", Integer),  # how many tags at the end of `shown` were the last list
    Index("ix_suggestions_bytes", "user_id", "bytes"),
)

feedback = Table(
    "feedback",
    metadata,
    _part_of("video_id", "videos.id"),
    _required("user_id", _Key, index=True),
    _required("at", Double, index=True),
    _required("shown", _Json),
    _required("taken", _Json),
    _required("shown_count", Integer),
    _required("taken_count", Integer),
)

reviews = Table(  # of the back catalogue
    "reviews",
    metadata,
    _part_of("video_id", "videos.id"),
    _required("status", Text),
    _required("proposed", _Json),
)

deliveries = Table(  # accepted tags that the platform has yet to add
    "deliveries",
    metadata,
    _part_of("video_id", "videos.id"),
    _required("tags", _Json),
)

preferences = Table(
    "preferences",
    metadata,
    Column("user_id", _Key, primary_key=True),
    Column("digest", _Key, primary_key=True),  # of the tag, which may be too long for an index
    _required("tag", _Key),
    _required("spelling", Text),
    _required("kind", Text),
)

tag_lists = Table(
    "tag_lists",
    metadata,
    Column("name", _Key, primary_key=True),
    _required("tags", _Json),
)

term_vectors = Table(  # of the operator's terms, which a worker can always make again
    "term_vectors",
    metadata,
    Column("model", _Key, primary_key=True),
    _required("texts", _Json),
    _required("data", LargeBinary),
    Column("complete_for", Text),  # a mark of REELTAG_VOCABULARY's file; null once the terms have changed
)

word_counts = Table(  # what the text model reads of each video
    "word_counts",
    metadata,
    _part_of("video_id", "videos.id"),
    _required("data", LargeBinary),
)

tag_merges = Table(
    "tag_merges",
    metadata,
    Column("digest", _Key, primary_key=True),  # of the folded tag
    _required("tag", Text),
    _required("merged_into", Text),
    _required("at", Double),
)

models = Table(
    "models",
    metadata,
    _model_version(),
    _required("created_at", Double),
    _required("active", Boolean),
    _required("report", _Json),
    _required("parameters", _Json),
    _required("rolled_back", Boolean, server_default=false()),  # while any is, no training starts by itself
)

model_users = Table(
    "model_users",
    metadata,
    _part_of("version", "models.version"),
    Column("user_id", _Key, primary_key=True, index=True),
    _required("data", LargeBinary),
)

extractions = Table(  # what each extractor has read. A row has one of the three ids
    "extractions",
    metadata,
    Column("subject", _Key, primary_key=True),  # that id, as in `asset:ID`
    Column("extractor", _Key, primary_key=True),
    Column("model", _Key, primary_key=True),
    Column("asset_id", ForeignKey("assets.id", ondelete="CASCADE")),
    Column("suggestion_id", ForeignKey("suggestions.id", ondelete="CASCADE"), index=True),
    Column("video_id", ForeignKey("videos.id", ondelete="CASCADE"), index=True),
    _required("data", LargeBinary),
    Index("ix_extractions_asset_id", "asset_id", "extractor", "model"),
)

codebooks = Table(
    "codebooks",
    metadata,
    Column("kind", _Key, primary_key=True),
    _required("data", LargeBinary),
)

classifiers = Table(
    "classifiers",
    metadata,
    _model_version(),
    Column("modality", _Key, primary_key=True),
    Column("tag", _Key, primary_key=True),
    Column("space", _Key),  # of the keyframe vectors that it reads, if it reads any
    _required("parameters", LargeBinary),
    _required("figures", _Json),
)

pairs = Table(  # an instance is a member of a category
    "pairs",
    metadata,
    Column("source", _Key, primary_key=True),
    Column("instance", _Key, primary_key=True, index=True),
    Column("category", _Key, primary_key=True, index=True),
    _required("frequency", Double),
    _required("patterns", Integer),
    _required("proper", Boolean),
    Column("video_id", ForeignKey("videos.id", ondelete="CASCADE"), index=True),  # whose description says so
)

categories = Table(
    "categories",
    metadata,
    _model_version(),
    Column("name", _Key, primary_key=True),
    _required("tags", _Json),
    _required("disagreement", Double),
)

category_videos = Table(
    "category_videos",
    metadata,
    _model_version(),
    Column("category", _Key, primary_key=True),
    Column("video_id", ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True, index=True),
    _required("score", Double),
    ForeignKeyConstraint(
        ["version", "category"], ["categories.version", "categories.name"], ondelete="CASCADE"
    ),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("queue", Text),
    _required("kind", Text),
    _required("payload", _Json),
    _required("status", Text),
    _required("attempts", Integer),
    _required("created_at", Double),
    _required("bytes", BigInteger),
    Column("user_id", _Key),
    Column("lease_until", Double),
    Column("progress", Text),
    Column("result", _Json),
    Column("error", Text),
    Index("ix_jobs_status", "status", "queue", "created_at"),
    Index("ix_jobs_user_id", "user_id", "lease_until"),
)

language_model_calls = Table(
    "language_model_calls",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("user_id", _Key, index=True),
    _required("at", Double, index=True),
    Column("digest", _Key),
    Column("answer", LargeBinary),
    Column("paused_until", Double, index=True),
)

workers = Table(
    "workers",
    metadata,
    Column("id", _Key, primary_key=True),
    _required("seen_at", Double),
)

metrics = Table(  # the metrics of all processes
    "metrics",
    metadata,
    Column("metric", _Key, primary_key=True),
    Column("labels", _Key, primary_key=True),
    Column("part", _Key, primary_key=True),
    _required("value", Double),
)
