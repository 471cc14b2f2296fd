"""What every request passes before a byte of its body is read: who calls, and how much they may send."""

import asyncio
import re
import time
from collections import OrderedDict
from functools import partial
from urllib.parse import unquote_to_bytes

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.keys import Caller, Keyring, Role
from app.api.problems import problem
from app.errors import (
    Forbidden,
    InvalidInput,
    ReeltagError,
    TooLarge,
    TooManyRequests,
    Unauthorized,
    Unavailable,
)
from app.importers import term_files
from app.storage import writing
from app.storage.site import Site

MAX_JSON_BYTES = 8 << 20
TOKEN_REQUESTS_A_MINUTE = 600
TOKEN_BYTES_AN_HOUR = 16 << 30
TOKEN_TEXT_BYTES_A_MINUTE = 16 << 20
"""Text is parsed and checked while other requests wait, which files are not."""
PAUSE_SECONDS = 1
"""Before a large body is refused. The server must still read it to its end, and its sender may repeat it."""
_LARGE_BYTES = 1 << 20
SILENCE_SECONDS = 120
"""A sender that stalls for this long gives up its place."""

_OPEN = re.compile(r"/(healthz|readyz|admin/?|admin/review|docs/?|openapi\.json|static/.*|)")
_FOR_BROWSERS = re.compile(
    r"/(suggest|tags|suggestions/.*|demo/videos/[^/]+|users/[^/]+/(profile|dismissed|(dismissed|pinned)/[^/]+))"
)
_TAKES_MEDIA = re.compile(r"/(suggest|videos/[^/]+/media)")


class RateLimit:
    """A leaky bucket for each user."""

    def __init__(self, amount: int, seconds: int, unit: str) -> None:
        self._amount, self._rate = amount, amount / seconds
        self._refusal = f"A token may send {amount:,} {unit}. Wait, and try again."
        self._empty_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, user_id: str, amount: int) -> None:
        now = time.monotonic()
        while self._empty_at and next(iter(self._empty_at.values())) < now:
            self._empty_at.popitem(last=False)
        empty_at = max(self._empty_at.get(user_id, now), now) + amount / self._rate
        if (empty_at - now) * self._rate > self._amount:
            raise TooManyRequests(self._refusal)
        self._empty_at[user_id] = empty_at
        self._empty_at.move_to_end(user_id)


def least_role(path: str) -> Role:
    if path.startswith("/admin"):
        return Role.ADMIN
    return Role.BROWSER if _FOR_BROWSERS.fullmatch(path) else Role.PLATFORM


class AccessControl:
    def __init__(self, app: ASGIApp, keyring: Keyring, site: Site) -> None:
        self._app = app
        self._keyring = keyring
        self._site = site
        self._under_way = 0
        self._requests = RateLimit(TOKEN_REQUESTS_A_MINUTE, 60, "requests a minute")
        self._bytes = RateLimit(TOKEN_BYTES_AN_HOUR, 3600, "bytes an hour")
        self._text = RateLimit(TOKEN_TEXT_BYTES_A_MINUTE, 60, "bytes of text a minute")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # Routes match the path as it was sent, so that an id may hold an escaped slash.
        scope["path"] = scope["raw_path"].decode("latin-1")
        if _OPEN.fullmatch(scope["path"]):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _LARGE_BYTES:
            send = partial(self._pausing, send)
        self._under_way += 1
        try:
            try:
                receive = await self._admit(scope, headers, receive)
            except ReeltagError as error:
                return await problem(error)(scope, receive, send)
            return await self._app(scope, receive, send)
        finally:
            self._under_way -= 1

    async def _pausing(self, send: Send, message: Message) -> None:
        if message.get("status") in (401, 403, 413, 429):
            self._under_way -= 1
            try:
                await asyncio.sleep(PAUSE_SECONDS)
            finally:
                self._under_way += 1
        await send(message)

    def _spend_text(self, caller: Caller, size: int) -> None:
        if caller.user_id and size:
            self._text.spend(caller.user_id, size)

    async def _admit(self, scope: Scope, headers: Headers, receive: Receive) -> Receive:
        scheme, _, credential = headers.get("authorization", "").partition(" ")
        caller = self._keyring.caller(credential.strip() if scheme.lower() == "bearer" else "")
        if caller.role < (needed := least_role(scope["path"])):
            raise Forbidden(f"This needs the {'admin' if needed == Role.ADMIN else 'API'} key.")
        if self._under_way > self._site.settings.max_requests:
            raise Unavailable("The service has too many requests under way. Try again shortly.")
        _check_escapes(scope["raw_path"] + b"?" + scope["query_string"])
        scope.setdefault("state", {})["caller"] = caller
        scope["state"]["spend_text"] = partial(self._spend_text, caller)  # only a form knows its own text
        takes_media = _TAKES_MEDIA.fullmatch(scope["path"])
        limit = self._site.settings.max_upload_bytes if takes_media else MAX_JSON_BYTES
        if scope["path"].startswith("/admin/vocabulary"):
            limit = term_files.MOST_BYTES
        if caller.user_id:
            self._requests.spend(caller.user_id, 1)
            limit = min(limit, TOKEN_BYTES_AN_HOUR)
            if scope["method"] != "GET":
                await run_in_threadpool(self._check_not_erased, caller.user_id, caller.since)
        _check_size(stated := int(headers.get("content-length", 0)), limit)
        if not takes_media:
            self._spend_text(caller, stated)
        return self._metered(receive, caller, limit, unstated_text=not (takes_media or stated))

    def _check_not_erased(self, user_id: str, since: float) -> None:
        """A form that is still open must not store anything of a user who has been erased."""
        with self._site.database.read() as connection:
            if writing.erased_since(connection, user_id, since):
                raise Unauthorized(
                    "The token is older than its user's erasure. Get a new one from POST /tokens."
                )

    def _metered(self, receive: Receive, caller: Caller, limit: int, unstated_text: bool) -> Receive:
        received = 0

        async def metered() -> Message:
            nonlocal received
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                detail = f"Nothing of the body came for {SILENCE_SECONDS} s. Send it again."
                raise ReeltagError.restored(408, "Request timeout", detail) from None
            received += (size := len(message.get("body", b"")))
            _check_size(received, limit)
            if caller.user_id:
                self._bytes.spend(caller.user_id, size)
            if unstated_text:
                self._spend_text(caller, size)
            return message

        return metered


def _check_escapes(address: bytes) -> None:
    """Decoded leniently, `caf%E8` and `caf%E9` would be one id."""
    try:
        unquote_to_bytes(address).decode()
    except UnicodeDecodeError:
        raise InvalidInput("The URL is not UTF-8. Encode ids and tags so before you escape them.") from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"The body is past the limit of {limit:,} bytes. Send less, or send `frames` for a video."
        )
