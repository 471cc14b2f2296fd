"""What a site tells reeltag about its videos and users, and the limits on it."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from app.errors import InvalidInput
from app.language.codes import language_code
from app.language.tags import LONGEST_TAG, distinct

R = TypeVar("R", bound=BaseModel)
LONGEST_ID = 256
LONGEST_CAPTIONS = 1_000_000
MAX_TAGS = 500
FEW_TAGS = 3
"""A video with fewer belongs to the back catalogue."""
MAX_SUBSCRIPTIONS = 20_000
_MOST_FOLDED = 2 * MAX_TAGS * LONGEST_TAG  # one character can fold to eighteen
_NO_NUL = r"^[^\x00]*$"  # PostgreSQL cannot store it


def _in_utc(moment: datetime) -> datetime:
    if not 1800 <= moment.year < 3000:
        raise ValueError("the year must lie between 1800 and 2999")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _language(value: str) -> str:
    try:
        return language_code(value) if value.strip() else ""
    except InvalidInput as error:
        raise ValueError(str(error)) from None


def _distinct(tags: list[str]) -> list[str]:
    spellings = distinct(tags)
    if sum(map(len, spellings)) > _MOST_FOLDED:
        raise ValueError(f"with their ligatures spelled out, the tags pass {_MOST_FOLDED:,} characters")
    return list(spellings.values())


def _composed(key: str) -> str:
    """An accent may be typed as part of its letter or after it, and both name the same thing."""
    if len(composed := unicodedata.normalize("NFC", key)) > LONGEST_ID:
        raise ValueError(f"it should have at most {LONGEST_ID} characters in Unicode's form NFC")
    return composed


Id = Annotated[
    str, StringConstraints(min_length=1, max_length=LONGEST_ID, pattern=_NO_NUL), AfterValidator(_composed)
]
Tag = Annotated[str, StringConstraints(max_length=LONGEST_TAG, pattern=_NO_NUL)]
Tags = Annotated[list[Tag], Field(max_length=MAX_TAGS), AfterValidator(_distinct)]
Label = Annotated[str, StringConstraints(max_length=LONGEST_ID, pattern=_NO_NUL)]
Title = Annotated[str, StringConstraints(max_length=1_000, pattern=_NO_NUL)]
Description = Annotated[str, StringConstraints(max_length=100_000, pattern=_NO_NUL)]
Captions = Annotated[str, StringConstraints(max_length=LONGEST_CAPTIONS, pattern=_NO_NUL)]
Platform = Literal["peertube", "youtube", "mediacms"]
Language = Annotated[Label, AfterValidator(_language)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Visibility = Annotated[Label, AfterValidator(lambda value: value.strip().lower() or None)]
"""A blank states nothing, so it cannot open up a video that is stored as private."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class VideoFields(Record):
    """What can be said of a video. A field that is `None` keeps its stored value."""

    user_id: Id | None = None
    tags: Tags | None = None
    published_at: Moment | None = None
    updated_at: Moment | None = None
    title: Title | None = None
    description: Description | None = None
    captions: Captions | None = Field(None, description="Plain text, WebVTT or SRT.")
    visibility: Visibility | None = None
    channel: Label | None = None
    concept: Label | None = None
    bulk_tags: Tags | None = Field(
        None, description="Tags that no person chose. Nothing is learned from them."
    )


class VideoRecord(VideoFields):
    id: Id
    media: Path | None = None
    """A video or picture that the importer has checked, or fetched."""


class Subscription(Record):
    user_id: Id
    channel_id: Id


@dataclass(frozen=True)
class Form:
    """What the uploader has filled in so far."""

    title: str = ""
    description: str = ""
    filename: str = ""
    captions: str = ""
    channel: str = ""
    tags: Sequence[str] = ()
    language: str = ""


class SuggestionChange(Record):
    """What can change while the uploader fills in the form."""

    title: Title = ""
    description: Description = ""
    filename: Title = ""
    captions: Captions = ""
    channel: Label = ""
    language: Language = Field(
        "", description="The uploader's, such as `de` or `pt-BR`. Else the text tells."
    )
    tags: Tags = Field([], description="The tags chosen so far.")
    limit: int = Field(10, ge=1, le=100)
    min_score: float = Field(0, ge=0, le=1)
    method: Label = "ranker"


class SuggestionRequest(SuggestionChange):
    user_id: Id
    video_id: Id | None = Field(None, description="A stored video, which is then no evidence for itself.")

    def form(self) -> Form:
        return Form(
            self.title, self.description, self.filename, self.captions, self.channel, self.tags, self.language
        )


def explain(error: ValidationError | Sequence[Any]) -> str:
    """One line that names each refused field, without repeating its value."""
    faults = error.errors() if isinstance(error, ValidationError) else error
    lines = (
        f"{'.'.join(map(str, fault['loc'])):.80}: {fault['msg']}".removeprefix(": ") for fault in faults[:5]
    )
    return "; ".join(lines).replace(f"should match pattern '{_NO_NUL}'", "should hold no NUL character")


def validated(kind: type[R], fields: Mapping[str, object]) -> R:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InvalidInput(explain(error)) from None
