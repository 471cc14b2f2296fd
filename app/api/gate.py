"""What every request passes before a byte of its body is read: who calls, and how much they may send."""

import re
import time
from collections import OrderedDict

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.problems import problem
from app.errors import Forbidden, ReeltagError, TooLarge, TooManyRequests
from app.service.keys import Caller, Keyring, Role

MAX_JSON_BYTES = 8 << 20
TOKEN_REQUESTS_A_MINUTE = 600
TOKEN_BYTES_AN_HOUR = 16 << 30

_OPEN = re.compile(r"/(healthz|readyz|docs|openapi\.json|static/.*|)")
_FOR_BROWSERS = re.compile(r"/(suggest|tags|suggestions/.*|users/[^/]+/(profile|(dismissed|pinned)/[^/]+))")
_TAKES_MEDIA = re.compile(r"/(suggest|videos/[^/]+/media)")


class Allowance:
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


class Gate:
    def __init__(self, app: ASGIApp, keyring: Keyring, max_upload_bytes: int) -> None:
        self._app = app
        self._keyring = keyring
        self._max_upload_bytes = max_upload_bytes
        self._requests = Allowance(TOKEN_REQUESTS_A_MINUTE, 60, "requests a minute")
        self._bytes = Allowance(TOKEN_BYTES_AN_HOUR, 3600, "bytes an hour")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Routes match the path as it was sent, so that an id may hold an escaped slash.
            scope["path"] = scope["raw_path"].decode("latin-1")
            if not _OPEN.fullmatch(scope["path"]):
                try:
                    receive = self._admit(scope, receive)
                except ReeltagError as error:
                    return await problem(error)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _admit(self, scope: Scope, receive: Receive) -> Receive:
        headers = Headers(scope=scope)
        scheme, _, credential = headers.get("authorization", "").partition(" ")
        caller = self._keyring.caller(credential.strip() if scheme.lower() == "bearer" else "")
        if caller.role < (needed := least_role(scope["path"])):
            raise Forbidden(f"This needs the {'admin' if needed == Role.ADMIN else 'API'} key.")
        scope.setdefault("state", {})["caller"] = caller
        limit = self._max_upload_bytes if _TAKES_MEDIA.fullmatch(scope["path"]) else MAX_JSON_BYTES
        if caller.user_id:
            self._requests.spend(caller.user_id, 1)
            limit = min(limit, TOKEN_BYTES_AN_HOUR)
        _check_size(int(headers.get("content-length", 0)), limit)
        return self._metered(receive, caller, limit)

    def _metered(self, receive: Receive, caller: Caller, limit: int) -> Receive:
        received = 0

        async def metered() -> Message:
            nonlocal received
            message = await receive()
            received += (size := len(message.get("body", b"")))
            _check_size(received, limit)
            if caller.user_id:
                self._bytes.spend(caller.user_id, size)
            return message

        return metered


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"The body is past the limit of {limit:,} bytes. Send less, or send `frames` for a video."
        )
