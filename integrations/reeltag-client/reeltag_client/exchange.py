"""One request and its retries.

A call is a generator that yields requests and pauses, and is sent the replies. It does no waiting of its own,
so the blocking client and the asynchronous one run the same code.
"""

import random
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias, TypeVar

import httpx

from reeltag_client.errors import NotFound, ReeltagError, Refused, Unavailable

T = TypeVar("T")
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30
_NEVER_SENT = httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout
_NOT_TAKEN = 429, 503
_LOST_ON_THE_WAY = 408, 502, 504


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    options: Mapping[str, Any]
    """As httpx takes them."""
    repeatable: bool = True
    """Whether it does no harm if it arrives twice."""


@dataclass(frozen=True)
class Pause:
    seconds: float


Steps: TypeAlias = Generator[Request | Pause, Any, T]
Outcome: TypeAlias = httpx.Response | httpx.RequestError


def with_retries(call: Steps[T], retries: int) -> Steps[T]:
    """Is sent the outcome of each attempt, and passes only successes on to the call."""
    reply = None
    try:
        while True:
            step = call.send(reply)
            reply = (yield step) if isinstance(step, Pause) else (yield from _attempts(step, retries))
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        call.close()


def _attempts(request: Request, retries: int) -> Steps[httpx.Response]:
    attempts = count()
    while True:
        outcome: Outcome = yield request
        if isinstance(outcome, httpx.Response) and outcome.is_success:
            return outcome
        if (attempt := next(attempts)) >= retries or not _may_repeat(request, outcome):
            raise _error(outcome)
        asked = outcome.headers.get("retry-after", "") if isinstance(outcome, httpx.Response) else ""
        seconds = int(asked) if asked.isdecimal() else FIRST_PAUSE_SECONDS * 2**attempt
        yield Pause(min(seconds, LONGEST_PAUSE_SECONDS) * random.uniform(1, 1.25))


def _may_repeat(request: Request, outcome: Outcome) -> bool:
    if isinstance(outcome, httpx.Response):
        status = outcome.status_code
        return status in _NOT_TAKEN or (request.repeatable and status in _LOST_ON_THE_WAY)
    return request.repeatable or isinstance(outcome, _NEVER_SENT)


def _error(outcome: Outcome) -> ReeltagError:
    if not isinstance(outcome, httpx.Response):
        return Unavailable(f"reeltag gave no answer: {outcome!r}")
    status = outcome.status_code
    if outcome.headers.get("content-type") == "application/problem+json":
        detail = outcome.json()["detail"]
    else:
        detail = f"{outcome.url} answered {status}, and not as reeltag does. Check the address and any proxy."
    kind = Unavailable if status in (408, 429) or status >= 500 else NotFound if status == 404 else Refused
    return kind(detail, status)
