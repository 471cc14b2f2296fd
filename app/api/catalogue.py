"""Routes for the back catalogue: the operator reviews, and the platform collects what was accepted."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.api import examples
from app.api.admin import JobReply
from app.api.context import TheCorpusCache, TheSite, VideoId
from app.importers import spreadsheet
from app.records import FEW_TAGS, MAX_TAGS, Id, Label, Record, Tags
from app.service import long_jobs, proposals, reviews

router = APIRouter(tags=["Back catalogue"])
After = Annotated[Label, Query()]
_DESCRIPTION_CHARACTERS = 1_200
_CSV = {"text/csv": {"schema": {"type": "string"}}}


def _strict(example: dict[str, object]) -> ConfigDict:
    """A misspelt `dry_run` must not accept anything."""
    return examples.sent(example) | ConfigDict(extra="forbid")


class ScanRequest(Record):
    model_config = _strict({"fewer_than": FEW_TAGS})

    fewer_than: int = Field(FEW_TAGS, ge=1, le=MAX_TAGS, description="Takes the videos with fewer tags.")
    start_over: bool = Field(False, description="Also takes those that wait, were skipped or were accepted.")


class Decision(Record):
    model_config = _strict({"tags": ["sourdough"]})

    tags: Tags = Field(description="To be added to the video's own.")


class BulkDecision(Record):
    model_config = _strict({"min_score": 0.3, "dry_run": True})

    min_score: float = Field(ge=0, le=1)
    dry_run: bool = Field(False, description="Only count.")


class Delivered(Record):
    id: Id
    tags: Tags = Field(description="As they were listed.")
    refused: Tags = Field([], description="Those of them that the platform could not take.")


class Deliveries(Record):
    model_config = _strict({"videos": [{"id": "v1", "tags": ["sourdough"]}]})

    videos: list[Delivered] = Field(max_length=1_000, fail_fast=True)


class CatalogueOverview(BaseModel):
    waiting: int
    accepted: int
    skipped: int
    undelivered: int = Field(description="Videos with accepted tags that the platform has yet to collect.")
    threshold: float = Field(description="The score at which the review page starts.")
    scan: JobReply | None = Field(None, description="The latest, if there was one within seven days.")


class ProposedTag(BaseModel):
    tag: str
    score: float


class WaitingVideo(BaseModel):
    id: str
    user_id: str
    title: str
    description: str = Field(description="Its beginning.")
    tags: list[str]
    proposed: list[ProposedTag]
    keyframes: list[float | None]

    @classmethod
    def of(cls, waiting: reviews.Waiting) -> "WaitingVideo":
        video, proposed = waiting.proposal
        return cls(
            id=video.id,
            user_id=video.user_id,
            title=video.title or "",
            description=(video.description or "")[:_DESCRIPTION_CHARACTERS],
            tags=video.tags,
            proposed=[ProposedTag(tag=tag, score=score) for tag, score, _ in proposed],
            keyframes=list(waiting.keyframes),
        )


class WaitingPage(BaseModel):
    videos: list[WaitingVideo]
    next: str | None = Field(None, description="Pass as `after` for the next page.")


class Total(BaseModel):
    videos: int
    tags: int


class AcceptedTags(BaseModel):
    id: str
    user_id: str
    tags: list[str] = Field(description="To be added to those that the video has on the platform.")


class AcceptedPage(BaseModel):
    videos: list[AcceptedTags]
    next: str | None = Field(None, description="Pass as `after` for the next page.")


@router.get("/admin/catalogue", responses=examples.replying(examples.CATALOGUE))
def get_catalogue(site: TheSite) -> CatalogueOverview:
    """How many videos are at each stage of the review."""
    counts, job = reviews.overview(site)
    scan = JobReply.model_validate(job) if job else None
    return CatalogueOverview(**counts._asdict(), threshold=reviews.DEFAULT_THRESHOLD, scan=scan)


@router.post(
    "/admin/catalogue/scan",
    status_code=202,
    responses=examples.replying(examples.QUEUED_JOB | {"kind": "scan"}, 202),
)
def scan(site: TheSite, response: Response, asked: ScanRequest = ScanRequest()) -> JobReply:  # noqa: B008
    """Propose tags in the background for the stored videos that have few. It applies none."""
    if asked.start_over:
        proposals.start_over(site)
    job = long_jobs.start(site, "scan", fewer_than=asked.fewer_than)
    response.headers["Location"] = f"../jobs/{job.id}"
    return JobReply.model_validate(job)


@router.get("/admin/catalogue/videos", responses=examples.replying(examples.WAITING_PAGE))
def list_waiting(
    corpus_cache: TheCorpusCache, after: After = "", limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> WaitingPage:
    """The videos that wait for a decision, in the order of their ids."""
    found = reviews.waiting(corpus_cache, after, limit + 1)
    videos = [WaitingVideo.of(waiting) for waiting in found[:limit]]
    return WaitingPage(videos=videos, next=videos[-1].id if len(found) > limit else None)


@router.post("/admin/catalogue/videos/{id:text}/accept", status_code=204)
def accept(id: VideoId, decision: Decision, site: TheSite) -> None:
    """Accept tags for one video, whether or not they were proposed."""
    reviews.accept(site, id, decision.tags)


@router.post("/admin/catalogue/videos/{id:text}/skip", status_code=204)
def skip(id: VideoId, site: TheSite) -> None:
    reviews.skip(site, id)


@router.post("/admin/catalogue/accept", responses=examples.replying({"videos": 52, "tags": 140}))
def accept_above(decision: BulkDecision, corpus_cache: TheCorpusCache) -> Total:
    """Accept every waiting tag with at least this score. reeltag does not learn from these tags."""
    return Total(**reviews.accept_above(corpus_cache, decision.min_score, decision.dry_run)._asdict())


@router.get("/catalogue/accepted", responses=examples.replying(examples.ACCEPTED_PAGE))
def list_accepted(
    site: TheSite, after: After = "", limit: Annotated[int, Query(ge=1, le=1_000)] = 100
) -> AcceptedPage:
    """Accepted tags that the platform has yet to add, in the order of the videos' ids."""
    found = reviews.undelivered(site, after, limit + 1)
    videos = [AcceptedTags(id=video.id, user_id=video.user_id, tags=tags) for video, tags in found[:limit]]
    return AcceptedPage(videos=videos, next=videos[-1].id if len(found) > limit else None)


@router.get("/catalogue/accepted.csv", response_class=Response, responses={200: {"content": _CSV}})
def get_accepted_table(site: TheSite) -> Response:
    """The same as a table, for a platform that has no integration."""
    return Response(spreadsheet.csv_bytes(reviews.table(site)), media_type="text/csv")


@router.post("/catalogue/delivered", status_code=204)
def confirm_delivery(deliveries: Deliveries, site: TheSite) -> None:
    """Say that the platform has added these tags, or cannot. They are not listed again."""
    reviews.confirm(site, {one.id: reviews.Delivery(one.tags, one.refused) for one in deliveries.videos})
