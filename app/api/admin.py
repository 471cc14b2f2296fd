"""Routes for the operator."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.api import examples
from app.api.context import TheSite
from app.records import Id, Label, Record, Tag
from app.service import admin, language_model, long_jobs, tag_lists
from app.service.tag_lists import TagList
from app.storage.jobs import Job, Status
from app.storage.tag_lists import MOST_TAGS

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


class Setup(_Reply):
    connected: bool = Field(description="Whether anyone but the demo's user has confirmed a suggestion.")
    trained: bool = Field(description="Whether the model that serves was trained on this site.")
    retrain: Literal["auto", "off"] | float = Field(description="The setting `REELTAG_RETRAIN`.")
    least_videos_to_train: int


class Component(_Reply):
    name: str
    purpose: str
    enabled: bool
    model: str | None = None


class Overview(_Reply):
    size: Size
    workers: int
    busiest_uploaders: list[str]
    acceptance: list[AcceptanceDay] = Field(description="The last 90 days, oldest first.")
    retraining: JobReply | None = Field(None, description="The latest, if there was one within seven days.")
    evaluation: JobReply | None = Field(None, description="The latest, if there was one within seven days.")
    setup: Setup
    components: list[Component] = Field(description="The models and extractors that read an upload.")


class Uploader(_Reply):
    user_id: str
    videos: int


class Uploaders(BaseModel):
    uploaders: list[Uploader]


class LanguageModelUsage(_Reply):
    enabled: bool
    model: str
    calls: int
    failures: int
    outcomes: dict[str, int] = Field(description="`reused`, `limited` and `paused` made no call.")
    videos: int = Field(description="Published ones that it named tags for: at most the latest 500.")
    named: int = Field(description="Its tags for those videos.")
    taken: int = Field(description="Those of its tags that the videos have.")


class ModelVersion(_Reply):
    version: int = Field(description="0 is the shipped model.")
    created_at: datetime
    active: bool
    report: dict[str, Any]


class ModelVersions(BaseModel):
    models: list[ModelVersion]
    held: bool = Field(description="Whether a rollback keeps automatic training off.")


_Listed = Annotated[list[Tag], Field(max_length=MOST_TAGS, fail_fast=True)]


class Tags(Record):
    model_config = examples.sent(examples.TAG_LIST)

    tags: _Listed


class TagChanges(Record):
    model_config = examples.sent({"add": ["spoiler"], "remove": ["leak"]})

    add: _Listed = Field([])
    remove: _Listed = Field([])


def _started(job: Job, response: Response) -> JobReply:
    response.headers["Location"] = f"../admin/jobs/{job.id}"  # relative, so that it holds under a path prefix
    return JobReply.model_validate(job)


@router.get("/overview", responses=examples.replying(examples.OVERVIEW))
def get_overview(site: TheSite) -> Overview:
    """The site's size, how many suggestions were taken, and the latest long jobs."""
    return Overview.model_validate(admin.overview(site))


@router.get("/uploaders", responses=examples.replying(examples.UPLOADERS))
def find_uploaders(site: TheSite, search: Annotated[Label, Query()] = "") -> Uploaders:
    """The busiest few whose id holds some text, forgiving case and accents."""
    return Uploaders(uploaders=[Uploader.model_validate(one) for one in admin.find_uploaders(site, search)])


@router.get("/language-model", responses=examples.replying(examples.LANGUAGE_MODEL))
def get_language_model(site: TheSite) -> LanguageModelUsage:
    """The calls to the site's language model, their failures, and how often its tags are taken."""
    return LanguageModelUsage.model_validate(language_model.usage(site))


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
    kept = [ModelVersion.model_validate(one) for one in admin.versions(site)]
    return ModelVersions(models=kept, held=admin.is_held(site))


@router.post("/models/{version}/activate", responses=examples.replying(examples.MODELS))
def activate_model(version: Annotated[int, Path(ge=0)], site: TheSite) -> ModelVersions:
    """Roll back, or forward, to a kept version. A rollback holds: no training starts by itself."""
    admin.activate(site, version)
    return list_models(site)


@router.delete("/models/hold", responses=examples.replying(examples.MODELS))
def lift_hold(site: TheSite) -> ModelVersions:
    """Resume automatic training after a rollback."""
    admin.lift_hold(site)
    return list_models(site)


@router.get("/lists/{name}", responses=examples.replying(examples.TAG_LIST))
def get_list(name: TagList, site: TheSite) -> Tags:
    return Tags(tags=tag_lists.get(site, name))


@router.put("/lists/{name}", responses=examples.replying(examples.TAG_LIST))
def put_list(name: TagList, listed: Tags, site: TheSite) -> Tags:
    """Replace the tags that are blocked, or the vocabulary's. An empty `closed-vocabulary` lifts its rule."""
    tag_lists.change(site, name, lambda _: listed.tags)
    return get_list(name, site)


@router.patch("/lists/{name}", responses=examples.replying(examples.TAG_LIST))
def change_list(name: TagList, change: TagChanges, site: TheSite) -> Tags:
    """Add and remove tags, and leave the others."""
    tag_lists.add_and_remove(site, name, change.add, change.remove)
    return get_list(name, site)
