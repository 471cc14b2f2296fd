"""One call to a chat-completions service. No error repeats what the service said, which may hold the key."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import httpx
from pydantic_core import from_json

from app.extractors.language_model.failures import CallFailed, Outcome
from app.extractors.language_model.prompt import INSTRUCTION, MOST_TAGS
from app.extractors.language_model.reply import LONGEST_TAG, tags_in
from app.runtime.settings import Settings

_MOST_BYTES = 1 << 20
_USUAL_PAUSE, _LONGEST_PAUSE = 10, 3600
_TAG = {"type": "string", "maxLength": LONGEST_TAG}
_SCHEMA = {
    "type": "object",
    "properties": {"tags": {"type": "array", "items": _TAG, "maxItems": MOST_TAGS}},
    "required": ["tags"],
    "additionalProperties": False,
}
_OPTIONS = {
    "temperature": 0,
    "max_tokens": 2_000,  # leaves room for reasoning
    "response_format": {"type": "json_schema", "json_schema": {"name": "tags", "schema": _SCHEMA}},
}


def _pause(retry_after: str) -> float:
    """In seconds. The header holds either those or a date."""
    seconds: float = int(retry_after[:9]) if retry_after.isdecimal() else _USUAL_PAUSE
    with suppress(ValueError):
        seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    return min(max(seconds, 0), _LONGEST_PAUSE)


def _tags_of(body: bytes) -> list[str]:
    with suppress(ValueError, LookupError, TypeError):
        if (tags := tags_in(from_json(body)["choices"][0]["message"]["content"])) is not None:
            return tags
    raise CallFailed(Outcome.UNREADABLE, "Its reply holds no list of tags. Try another REELTAG_LLM_MODEL.")


class Chat:
    """Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        url = httpx.URL(settings.llm_url.get_secret_value() if settings.llm_url else "")
        base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = url.copy_with(path=f"{base}/chat/completions")
        key = settings.llm_key
        self._headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        self._model = {"model": settings.llm_model} if settings.llm_model else {}
        self._seconds = settings.llm_timeout_seconds
        self._certificates = httpx.create_ssl_context()
        self._takes_options = True

    def tags(self, facts: str) -> list[str]:
        try:
            return _tags_of(asyncio.run(asyncio.wait_for(self._ask(facts), self._seconds)))
        except TimeoutError:
            late = f"It took over {self._seconds:g} seconds. Raise REELTAG_LLM_TIMEOUT_SECONDS."
            raise CallFailed(Outcome.TIMED_OUT, late) from None
        except httpx.HTTPError as error:
            cause = f"The service cannot be reached ({type(error).__name__}). Check REELTAG_LLM_URL."
            raise CallFailed(Outcome.UNREACHABLE, cause) from None

    async def _ask(self, facts: str) -> bytes:
        messages = [{"role": "system", "content": INSTRUCTION}, {"role": "user", "content": facts}]
        plain = self._model | {"messages": messages}
        reply, body = await self._post(plain | _OPTIONS if self._takes_options else plain)
        status = reply.status_code
        if self._takes_options and status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            reply, body = await self._post(plain)  # some services refuse one option or another
            status, self._takes_options = reply.status_code, not reply.is_success
        if reply.is_success:
            return body
        if status == HTTPStatus.TOO_MANY_REQUESTS or "retry-after" in reply.headers:
            pause = _pause(reply.headers.get("retry-after", ""))
            raise CallFailed(Outcome.BUSY, f"The service is busy, so it is left for {pause:.0f} s.", pause)
        remedy = "Check its log, REELTAG_LLM_URL, REELTAG_LLM_MODEL and REELTAG_LLM_KEY."
        raise CallFailed(Outcome.REFUSED, f"The service answered with status {status}. {remedy}")

    async def _post(self, request: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        body = bytearray()
        async with (
            httpx.AsyncClient(headers=self._headers, verify=self._certificates, timeout=None) as client,
            client.stream("POST", self._url, json=request) as reply,
        ):
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES:
                    raise CallFailed(Outcome.UNREADABLE, "Its reply passes 1 MiB. Check REELTAG_LLM_URL.")
        return reply, bytes(body)
