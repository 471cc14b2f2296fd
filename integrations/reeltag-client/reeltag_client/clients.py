"""The two clients, which differ only in how they wait."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import closing
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx

from reeltag_client import calls
from reeltag_client.exchange import Pause, Request, Steps, with_retries

P = ParamSpec("P")
T = TypeVar("T")
TIMEOUT = httpx.Timeout(60, connect=5)


def _http_options(url: str, api_key: str, options: dict[str, Any]) -> dict[str, Any]:
    headers = {**options.get("headers", {}), "Authorization": f"Bearer {api_key.strip()}"}
    return {"timeout": TIMEOUT, **options, "base_url": url, "headers": headers}


def _blocking(call: Callable[P, Steps[T]]) -> Callable[Concatenate["Client", P], T]:
    @wraps(call)
    def method(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return client._run(call(*args, **kwargs))

    return method


def _awaited(call: Callable[P, Steps[T]]) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    @wraps(call)
    async def method(client: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await client._run(call(*args, **kwargs))

    return method


class Client:
    """Further options, such as `timeout` and `verify`, go to `httpx.Client`."""

    def __init__(self, url: str, api_key: str, *, retries: int = 3, **options: Any) -> None:
        self._http = httpx.Client(**_http_options(url, api_key, options))
        self._retries = retries

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, call: Steps[T]) -> T:
        with closing(with_retries(call, self._retries)) as steps:
            outcome = None
            try:
                while True:
                    outcome = self._take(steps.send(outcome))
            except StopIteration as end:
                result: T = end.value
                return result

    def _take(self, step: Request | Pause) -> object:
        if isinstance(step, Pause):
            time.sleep(step.seconds)
            return None
        try:
            return self._http.request(step.method, step.path, **step.options)
        except httpx.RequestError as error:
            return error

    suggest = _blocking(calls.suggest)
    get_suggestion = _blocking(calls.get_suggestion)
    change_suggestion = _blocking(calls.change_suggestion)
    put_video = _blocking(calls.put_video)
    put_media = _blocking(calls.put_media)
    get_video = _blocking(calls.get_video)
    list_videos = _blocking(calls.list_videos)
    delete_video = _blocking(calls.delete_video)
    token = _blocking(calls.token)
    complete_tags = _blocking(calls.complete_tags)
    put_subscriptions = _blocking(calls.put_subscriptions)
    export_user = _blocking(calls.export_user)
    delete_user = _blocking(calls.delete_user)
    accepted_tags = _blocking(calls.accepted_tags)
    confirm_delivery = _blocking(calls.confirm_delivery)


class AsyncClient:
    """Further options, such as `timeout` and `verify`, go to `httpx.AsyncClient`."""

    def __init__(self, url: str, api_key: str, *, retries: int = 3, **options: Any) -> None:
        self._http = httpx.AsyncClient(**_http_options(url, api_key, options))
        self._retries = retries

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, call: Steps[T]) -> T:
        with closing(with_retries(call, self._retries)) as steps:
            outcome = None
            try:
                while True:
                    outcome = await self._take(steps.send(outcome))
            except StopIteration as end:
                result: T = end.value
                return result

    async def _take(self, step: Request | Pause) -> object:
        if isinstance(step, Pause):
            await asyncio.sleep(step.seconds)
            return None
        try:
            return await self._http.request(step.method, step.path, **step.options)
        except httpx.RequestError as error:
            return error

    suggest = _awaited(calls.suggest)
    get_suggestion = _awaited(calls.get_suggestion)
    change_suggestion = _awaited(calls.change_suggestion)
    put_video = _awaited(calls.put_video)
    put_media = _awaited(calls.put_media)
    get_video = _awaited(calls.get_video)
    list_videos = _awaited(calls.list_videos)
    delete_video = _awaited(calls.delete_video)
    token = _awaited(calls.token)
    complete_tags = _awaited(calls.complete_tags)
    put_subscriptions = _awaited(calls.put_subscriptions)
    export_user = _awaited(calls.export_user)
    delete_user = _awaited(calls.delete_user)
    accepted_tags = _awaited(calls.accepted_tags)
    confirm_delivery = _awaited(calls.confirm_delivery)
