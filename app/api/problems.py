"""Every error as an RFC 9457 problem document."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.errors import InvalidInput, ReeltagError, Unavailable
from app.records import explain
from app.storage.database import Outage

log = logging.getLogger(__name__)
MEDIA_TYPE = "application/problem+json"
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}, 503: {"Retry-After": "5"}}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


RESPONSES: dict[int | str, dict[str, object]] = {
    status: {"description": "A problem", "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status in ("4XX", "5XX")
}


def _known(error: Exception) -> ReeltagError:
    match error:
        case Outage() | OSError():  # its cause names hosts and paths, which are not for callers
            log.error("%s", error)
            return Unavailable("The database or the disk is unreachable or full. Try again shortly.")
        case ReeltagError():
            return error
        case RequestValidationError() | ValidationError():
            return InvalidInput(explain(error.errors()))
        case HTTPException(
            __cause__=ReeltagError() as cause
        ):  # FastAPI wraps what is raised while it reads a body
            return cause
        case HTTPException():
            detail = f"{error.detail}. /docs describes every endpoint."
            return ReeltagError.restored(error.status_code, HTTPStatus(error.status_code).phrase, detail)
        case ClientDisconnect():
            return InvalidInput("The connection closed before the request was complete. Send it again.")
    return ReeltagError("Something went wrong in reeltag. The service's log has the cause.")


def problem(error: Exception) -> JSONResponse:
    known = _known(error)
    document = Problem(title=known.title, status=known.status, detail=str(known))
    headers = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(
        document.model_dump(), known.status, headers or _HEADERS.get(known.status), MEDIA_TYPE
    )


def install(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> JSONResponse:
        return problem(error)

    expected = ReeltagError, RequestValidationError, ValidationError, HTTPException, ClientDisconnect
    for kind in (*expected, OSError):
        app.add_exception_handler(kind, handle)
