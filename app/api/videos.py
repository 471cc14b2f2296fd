"""Routes for published videos."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, model_validator

from app.api import examples
from app.api.context import Jpeg, Position, TheSite, VideoId
from app.api.forms import receiving
from app.errors import InvalidInput
from app.records import Id, Label, VideoFields, VideoRecord
from app.service import videos as video_service
from app.service.videos import Confirmation, Described

router = APIRouter(tags=["Videos"])
_MOST_FIELDS = 1_000
_FILE_BODY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Publication(VideoFields):
    model_config = examples.sent({"user_id": "u1", "tags": ["sourdough"], "visibility": "public"})
    model_config["extra"] = "forbid"  # a misspelt `visibility` must not pass unnoticed

    id: Id | None = Field(None, description="If given, the same as in the path.")
    suggestion_id: Id | None = Field(
        None, description="Brings that upload's keyframes, and records what was taken."
    )

    @model_validator(mode="before")
    @classmethod
    def _check_size(cls, body: object) -> object:
        """Each unknown field would get an error of its own, and a body can hold a gigabyte of those."""
        if isinstance(body, dict) and len(body) > _MOST_FIELDS:
            raise ValueError(f"it has {len(body):,} fields, and a video has {len(cls.model_fields)}")
        return body


class PublicationReply(BaseModel):
    id: str
    status: str = Field(description="created, updated, unchanged, or ignored: what is stored is newer.")
    suggestion: Confirmation | None = Field(description="What became of the suggestion's keyframes.")


class VideoReply(VideoFields):
    id: str
    keyframes: list[float | None] = Field(
        description="When each is shown, in seconds; null for a still picture."
    )
    media: Literal["none", "pending", "ready", "failed"]
    media_error: str | None = None
    captions: str | None = Field(
        None, description="Left out of lists, and if there are none.", exclude_if=lambda text: text is None
    )

    @classmethod
    def of(cls, found: Described) -> "VideoReply":
        stored = found.video.record().model_dump(exclude={"media"})
        return cls(
            **stored, keyframes=list(found.keyframes), media=found.media, media_error=found.media_error
        )


class VideoPage(BaseModel):
    videos: list[VideoReply]
    next: str | None = Field(description="Pass as `after` for the next page.")


class Accepted(BaseModel):
    id: str


@router.put("/videos/{id:text}", responses=examples.replying(examples.PUBLICATION))
def put_video(id: VideoId, video: Publication, site: TheSite) -> PublicationReply:
    """Store a video and the tags that its uploader confirmed. Omitted fields are kept."""
    if video.id not in (None, id):
        raise InvalidInput("The id in the body differs from the one in the path. Leave it out.")
    record = VideoRecord(id=id, **video.model_dump(exclude={"id", "suggestion_id"}))
    outcome, suggestion = video_service.publish(site, record, video.suggestion_id)
    return PublicationReply(id=id, status=outcome, suggestion=suggestion)


@router.put(
    "/videos/{id:text}/media",
    status_code=202,
    responses=examples.replying(examples.ACCEPTED, 202),
    openapi_extra={"requestBody": {"content": _FILE_BODY}},
)
async def put_media(id: VideoId, request: Request, site: TheSite) -> Accepted:
    """Take keyframes from the published file or a picture, sent as the body or as the form field `video`."""
    await run_in_threadpool(
        video_service.describe, site, id
    )  # refuses an unknown video before the body is read
    async with receiving(request, site, bare_file=True) as form:
        if (media := form.media()) is None:
            raise InvalidInput("Send the file as the body, or as the form field `video`.")
        return Accepted(id=await run_in_threadpool(video_service.read_media_later, site, id, media))


@router.get("/videos", responses=examples.replying(examples.VIDEO_PAGE))
def list_videos(
    site: TheSite,
    user_id: Annotated[Id | None, Query()] = None,
    after: Annotated[Label, Query()] = "",
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
) -> VideoPage:
    """Stored videos in the order of their ids."""
    found = video_service.page(site, user_id, after, limit + 1)
    videos = [VideoReply.of(video) for video in found[:limit]]
    return VideoPage(videos=videos, next=videos[-1].id if len(found) > limit else None)


@router.get("/videos/{id:text}", responses=examples.replying(examples.VIDEO))
def get_video(id: VideoId, site: TheSite) -> VideoReply:
    return VideoReply.of(video_service.describe(site, id))


@router.get("/videos/{id:text}/keyframes/{position}", response_class=Jpeg)
def get_video_keyframe(id: VideoId, position: Position, site: TheSite) -> Jpeg:
    return Jpeg(video_service.keyframe(site, id, position))


@router.delete("/videos/{id:text}", status_code=204)
def delete_video(id: VideoId, site: TheSite) -> None:
    """Erase a video and its influence."""
    video_service.erase(site, id)
