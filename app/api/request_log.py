"""Gives each request an id, a line in the log and a place in the metrics."""

import logging
import re
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.problems import problem
from app.runtime.logs import request_id
from app.storage.meter import Meter
from app.storage.site import new_id

log = logging.getLogger(__name__)
_SOUND_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_PROBES = ("GET /healthz", "GET /readyz", "GET /metrics")


def _route(scope: Scope) -> str:
    """The route's pattern. The path itself names users and videos, and is never logged."""
    route = scope.get("route")
    if scope["method"] not in (getattr(route, "methods", None) or ()):
        return "other"
    return f"{scope['method']} {scope['route'].path_format}"


class RequestLog:
    def __init__(self, app: ASGIApp, meter: Meter) -> None:
        self._app = app
        self._meter = meter

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id.set(identity := given if _SOUND_ID.fullmatch(given) else new_id())
        began, status = time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", identity.encode())]
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except Exception as error:
            log.exception("The request failed")
            if status:
                raise
            await problem(error)(scope, receive, sending)
        finally:
            self._record(_route(scope), status, time.perf_counter() - began)
        return None

    def _record(self, route: str, status: int, seconds: float) -> None:
        facts = {"route": route, "status": status, "seconds": round(seconds, 4)}
        if route in _PROBES:  # or an idle service would never stop writing
            return log.debug("Request", extra={"facts": facts})
        self._meter.count("requests", route, str(status))
        self._meter.observe("request_seconds", route, seconds)
        return log.info("Request", extra={"facts": facts})
