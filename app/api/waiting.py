"""Requests that wait for a worker. One trip to the database asks after all of them."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fastapi.concurrency import run_in_threadpool

from app.service import suggestions
from app.storage.site import Site

Ask = Callable[[Sequence[str]], Mapping[str, Collection[str]]]
"""From the ids of suggestions to what each still waits for."""


class Poller:
    def __init__(self, ask: Ask, pause: float, longest_pause: float) -> None:
        """The `pause` is for each waiting request, since a long queue is slow anyway."""
        self._ask, self._pause, self._longest_pause = ask, pause, longest_pause
        self._waiting: dict[asyncio.Event, tuple[str, set[str]]] = {}
        self._polling: asyncio.Task[None] | None = None

    async def wait(self, suggestion_id: str, awaited: Collection[str], seconds: float) -> None:
        """Until one of the `awaited` has ended, or the time is up."""
        self._waiting[ended := asyncio.Event()] = suggestion_id, set(awaited)
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), seconds)
        finally:
            del self._waiting[ended]

    async def _poll(self) -> None:
        while asked := dict(self._waiting):
            left: Mapping[str, Collection[str]] = {}
            with suppress(Exception):  # each request then meets the error itself, and reports it
                left = await run_in_threadpool(self._ask, list({key for key, _ in asked.values()}))
            for ended, (suggestion_id, awaited) in asked.items():
                if not awaited.issubset(left.get(suggestion_id, ())):
                    ended.set()
            await asyncio.sleep(min(self._pause * len(asked), self._longest_pause))


class Pollers(NamedTuple):
    first_reply: Poller
    slow: Poller

    @classmethod
    def of(cls, site: Site) -> "Pollers":
        return cls(
            Poller(partial(suggestions.still_running, site), 0.012, 0.05),
            Poller(partial(suggestions.still_pending, site), 0.05, 0.5),
        )
