"""Routes for the operator."""

from datetime import date, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, ConfigDict, Field

from app.api import examples
from app.api.context import TheSite
from app.records import Id, Record, Tag
from app.service import admin, long_jobs
from app.storage.jobs import Job, Status
from app.storage.tag_lists import TagList

router = APIRouter(prefix="/admin", tags=["Admin"])


class _Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class JobReply(_Reply):
    id: str
    kind: str
    status: Status
    created_at: datetime
    attempts: int
    progress: str | None = None
    result: dict[str, Any] | None = None
    error: str | None = None


class Size(_Reply):
    videos: int
    with_keyframes: int
    uploaders: int


class AcceptanceDay(_Reply):
    day: date = Field(description="In UTC.")
    videos: int = Field(description="Confirmed with a `suggestion_id`.")
    shown: int
    taken: int


class Overview(_Reply):
    size: Size
    workers: int
    busiest_uploaders: list[str]
    acceptance: list[AcceptanceDay] = Field(description="The last 90 days, oldest first.")
    retraining: JobReply | None = Field(None, description="The latest, if there was one within seven days.")
    evaluation: JobReply | None = Field(None, description="The latest, if there was one within seven days.")


class ModelVersion(_Reply):
    version: int = Field(description="0 is the shipped model.")
    created_at: datetime
    active: bool
    report: dict[str, Any]


class ModelVersions(BaseModel):
    models: list[ModelVersion]


class Tags(Record):
    model_config = examples.sent(examples.TAG_LIST)

    tags: list[Tag] = Field(max_length=200_000, fail_fast=True)


def _started(job: Job, response: Response) -> JobReply:
    response.headers["Location"] = f"../admin/jobs/{job.id}"  # relative, so that it holds under a path prefix
    return JobReply.model_validate(job)


@router.get("/overview", responses=examples.replying(examples.OVERVIEW))
def get_overview(site: TheSite) -> Overview:
    """The site's size, how many suggestions were taken, and the latest long jobs."""
    return Overview.model_validate(admin.overview(site))


@router.post("/retrain", status_code=202, responses=examples.replying(examples.QUEUED_JOB, 202))
def retrain(site: TheSite, response: Response) -> JobReply:
    """Fit a new model in the background, and switch to it if it is no worse."""
    return _started(long_jobs.start(site, "retrain"), response)


@router.post(
    "/evaluate", status_code=202, responses=examples.replying(examples.QUEUED_JOB | {"kind": "evaluate"}, 202)
)
def evaluate(site: TheSite, response: Response) -> JobReply:
    """Measure every method on the site's newest uploads. The job's result holds the figures."""
    return _started(long_jobs.start(site, "evaluate"), response)


@router.get("/jobs/{id:text}", responses=examples.replying(examples.DONE_JOB))
def get_job(id: Annotated[Id, Path()], site: TheSite) -> JobReply:
    return JobReply.model_validate(long_jobs.find(site, id))


@router.get("/models", responses=examples.replying(examples.MODELS))
def list_models(site: TheSite) -> ModelVersions:
    """The kept versions, newest first."""
    return ModelVersions(models=[ModelVersion.model_validate(one) for one in admin.versions(site)])


@router.post("/models/{version}/activate", responses=examples.replying(examples.MODELS))
def activate_model(version: Annotated[int, Path(ge=0)], site: TheSite) -> ModelVersions:
    """Roll back, or forward, to a kept version."""
    admin.activate(site, version)
    return list_models(site)


@router.get("/lists/{name}", responses=examples.replying(examples.TAG_LIST))
def get_list(name: TagList, site: TheSite) -> Tags:
    return Tags(tags=admin.tag_list(site, name))


@router.put("/lists/{name}", responses=examples.replying(examples.TAG_LIST))
def put_list(name: TagList, listed: Tags, site: TheSite) -> Tags:
    """Replace the tags that are never offered, or the only ones that are. An empty list lifts the rule."""
    admin.replace_tag_list(site, name, listed.tags)
    return get_list(name, site)
