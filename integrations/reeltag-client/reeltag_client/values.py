"""What is sent and what comes back. Fields that a newer service adds to a reply are passed over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar

T = TypeVar("T")


class SuggestionFields(TypedDict, total=False):
    title: str
    description: str
    filename: str
    captions: str
    channel: str
    language: str
    tags: Sequence[str]
    limit: int
    min_score: float
    method: str


class VideoFields(TypedDict, total=False):
    """A field that is left out, or `None`, keeps its stored value."""

    user_id: str | None
    tags: Sequence[str] | None
    title: str | None
    description: str | None
    captions: str | None
    visibility: str | None
    channel: str | None
    concept: str | None
    published_at: datetime | None
    updated_at: datetime | None
    suggestion_id: str | None


@dataclass(frozen=True)
class _Reply:
    @classmethod
    def of(cls, body: Mapping[str, Any]) -> Self:
        return cls(**{field.name: body[field.name] for field in fields(cls) if field.name in body})


@dataclass(frozen=True)
class SuggestedTag(_Reply):
    tag: str
    score: float
    reasons: Sequence[str]
    keyframe: int | None
    excerpt: str | None = None
    uri: str | None = None


@dataclass(frozen=True)
class Suggestion(_Reply):
    id: str
    tags: Sequence[SuggestedTag]
    categories: Mapping[str, float]
    degraded: Sequence[str]
    complete: bool
    """False while the media is being read or something is pending."""
    pending: Sequence[str] = ()


@dataclass(frozen=True)
class Publication(_Reply):
    id: str
    status: Literal["created", "updated", "unchanged", "ignored"]
    suggestion: Literal["attached", "pending", "expired", "failed"] | None


@dataclass(frozen=True)
class Video(_Reply):
    id: str
    user_id: str
    tags: Sequence[str]
    title: str | None
    description: str | None
    visibility: str | None
    channel: str | None
    concept: str | None
    published_at: datetime
    updated_at: datetime | None
    keyframes: Sequence[float | None]
    media: Literal["none", "pending", "ready", "failed"]
    media_error: str | None

    @classmethod
    def of(cls, body: Mapping[str, Any]) -> Self:
        dates = {
            key: datetime.fromisoformat(body[key]) for key in ("published_at", "updated_at") if body[key]
        }
        return super().of({**body, **dates})


@dataclass(frozen=True)
class Accepted(_Reply):
    """Tags that a reviewer wants added to a video."""

    id: str
    user_id: str
    tags: Sequence[str]


@dataclass(frozen=True)
class Page(Generic[T]):
    videos: Sequence[T]
    next: str | None
    """Pass it as `after` for the next page."""
