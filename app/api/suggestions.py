"""Routes that suggest tags."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from app.api import examples
from app.api.context import Jpeg, Position, TheCaller, TheCorpusCache, TheSite, check_user
from app.api.forms import FILE_FIELDS, is_json, read_json, receiving, refuse_unknown
from app.api.keys import Caller, Role
from app.api.waiting import Pollers
from app.cache.corpus import CorpusCache
from app.errors import Forbidden, InvalidInput
from app.fusion.methods import METHODS
from app.fusion.policy import Suggested
from app.records import Id, SuggestionChange, SuggestionRequest
from app.service import suggestions
from app.service.suggestions import Suggestion
from app.service.uploads import Media

router = APIRouter(tags=["Suggestions"])
SuggestionId = Annotated[Id, Path()]


class SuggestedTag(BaseModel):
    tag: str
    score: float = Field(description="With the default method, the chance that the tag is taken.")
    reasons: list[str]
    keyframe: int | None = Field(description="The upload's keyframe that the reasons refer to.")
    excerpt: str | None = Field(description="The words, said or on screen, that the reasons refer to.")
    uri: str | None = Field(
        None, description="Only on a term that has one.", exclude_if=lambda uri: uri is None
    )

    @classmethod
    def of(cls, entry: Suggested) -> "SuggestedTag":
        keyframe = next((reason.keyframe for reason in entry.reasons if reason.keyframe is not None), None)
        return cls(
            tag=entry.tag,
            score=round(entry.score, 6),
            reasons=[r.text for r in entry.reasons],
            keyframe=keyframe,
            excerpt=next((reason.excerpt for reason in entry.reasons if reason.excerpt), None),
            uri=entry.uri or None,
        )


class SuggestedCategory(BaseModel):
    name: str
    score: float = Field(description="The mean of the category's classifiers, from 0 to 1.")


class SuggestionReply(BaseModel):
    id: str
    tags: list[SuggestedTag]
    categories: list[SuggestedCategory] = Field(description="Those that the picture and sound place it in.")
    degraded: list[str] = Field(description="Inputs and extractors that could not be used.")
    pending: list[str] = Field(description="What still runs. Ask again, with `wait`, for better tags.")


_REPLIES = examples.replying(examples.SUGGESTION) | examples.replying(examples.SUGGESTION, 202)
_REPLIES[202] |= {
    "model": SuggestionReply,
    "description": "The media is being read; these tags do without it.",
}
_LONGEST_WAIT = 300
_WAIT = Query(ge=0, description=f"Seconds to wait, at most {_LONGEST_WAIT}, for something pending to arrive.")
_FIELDS = list(SuggestionRequest.model_fields)
_EDIT = {"title": "Rye bread", "tags": ["sourdough"]}


def _body_schema() -> dict[str, Any]:
    text: dict[str, Any] = SuggestionRequest.model_json_schema() | {"additionalProperties": False}
    text["properties"]["method"]["enum"] = list(METHODS)
    text["examples"] = [{"user_id": "u1", **_EDIT}]
    file = {"type": "string", "format": "binary"}
    first = {"user_id": text["properties"]["user_id"], "video": file}
    form = text | {"properties": first | text["properties"] | {"frames": {"type": "array", "items": file}}}
    content = {"multipart/form-data": examples.form(form), "application/json": {"schema": text}}
    return {"requestBody": {"required": True, "content": content}}


def _reply(suggestion: Suggestion, response: Response, root: str = "../") -> SuggestionReply:
    """`root` leads from the route to the service's top, which a proxy may have put under a prefix."""
    if suggestion.running:
        response.status_code = 202
        response.headers["Location"] = f"{root}suggestions/{suggestion.id}"
    tags = [SuggestedTag.of(entry) for entry in suggestion.tags]
    placed = [SuggestedCategory(name=name, score=round(score, 6)) for name, score in suggestion.categories]
    return SuggestionReply(
        id=suggestion.id,
        tags=tags,
        categories=placed,
        degraded=list(suggestion.degraded),
        pending=list(suggestion.pending),
    )


def _check_method(caller: Caller, change: SuggestionChange) -> None:
    if caller.role == Role.BROWSER and "method" in change.model_fields_set:
        raise Forbidden("A token cannot choose the method. Leave it out.")


async def _start(
    corpus_cache: CorpusCache, caller: Caller, given: dict[str, object], media: Media | None
) -> Suggestion:
    asked = SuggestionRequest.model_validate({"user_id": caller.user_id} | given if caller.user_id else given)
    check_user(caller, asked.user_id)
    _check_method(caller, asked)
    if media and asked.video_id:
        raise InvalidInput("Send media, or the `video_id` of a stored video, but not both.")
    return await run_in_threadpool(suggestions.start, corpus_cache, asked, media)


@router.post("/suggest", responses=_REPLIES, openapi_extra=_body_schema())
async def suggest(
    request: Request, response: Response, corpus_cache: TheCorpusCache, caller: TheCaller
) -> SuggestionReply:
    """Suggest tags for an upload, from whatever is known of it so far."""
    if is_json(request):
        refuse_unknown(body := await read_json(request), _FIELDS)
        given = {name: value for name, value in body.items() if value is not None}
        suggestion = await _start(corpus_cache, caller, given, None)
    else:
        async with receiving(request, corpus_cache.site) as form:
            refuse_unknown(form.fields, [*_FIELDS, *FILE_FIELDS])
            given = {"filename": form.filename[:1_000]} | {
                name: values if name == "tags" else values[-1]
                for name, values in form.fields.items()
                if any(values)
            }
            suggestion = await _start(corpus_cache, caller, given, form.media())
    if suggestion.running:
        await request.app.state.pollers.first_reply.wait(
            suggestion.id, suggestion.pending, corpus_cache.site.settings.wait_seconds
        )
        suggestion = await run_in_threadpool(suggestions.result, corpus_cache, suggestion.id, caller.user_id)
    return _reply(suggestion, response, root="./")


@router.get("/suggestions/{id:text}", responses=_REPLIES)
async def get_suggestion(
    id: SuggestionId,
    request: Request,
    response: Response,
    corpus_cache: TheCorpusCache,
    caller: TheCaller,
    wait: Annotated[float, _WAIT] = 0,
) -> SuggestionReply:
    """The result, ranked against the site as it is now."""
    suggestion = await run_in_threadpool(suggestions.result, corpus_cache, id, caller.user_id)
    if wait and suggestion.pending:
        pollers: Pollers = request.app.state.pollers
        poller = pollers.first_reply if suggestion.running else pollers.slow
        await poller.wait(id, suggestion.pending, min(wait, _LONGEST_WAIT))
        suggestion = await run_in_threadpool(suggestions.result, corpus_cache, id, caller.user_id)
    return _reply(suggestion, response)


@router.patch("/suggestions/{id:text}", responses=_REPLIES)
async def change_suggestion(
    id: SuggestionId,
    change: Annotated[SuggestionChange, Body(examples=[_EDIT])],
    request: Request,
    response: Response,
    corpus_cache: TheCorpusCache,
    caller: TheCaller,
) -> SuggestionReply:
    """Rank again with a new title, description or chosen tags. Omitted fields are kept."""
    refuse_unknown(await request.json(), _FIELDS)
    _check_method(caller, change)
    return _reply(
        await run_in_threadpool(suggestions.result, corpus_cache, id, caller.user_id, change), response
    )


@router.get("/suggestions/{id:text}/keyframes/{position}", response_class=Jpeg)
def get_suggestion_keyframe(id: SuggestionId, position: Position, site: TheSite, caller: TheCaller) -> Jpeg:
    """One of the upload's keyframes, as evidence for a tag."""
    return Jpeg(suggestions.keyframe(site, id, caller.user_id, position))
