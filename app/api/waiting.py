"""Requests that wait for a worker. One query asks after all of them, however many they are."""

import asyncio
from contextlib import suppress

from fastapi.concurrency import run_in_threadpool

from app.service import suggestions
from app.storage.site import Site

_PAUSE_SECONDS, _LONGEST_PAUSE = 0.012, 0.05


class Poller:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._waiting: dict[str, asyncio.Event] = {}
        self._caller: asyncio.Task[None] | None = None

    async def wait_for(self, suggestion_id: str) -> None:
        """Until it is complete, or the wait allowed is over."""
        called = self._waiting[suggestion_id] = asyncio.Event()
        if self._caller is None or self._caller.done():
            self._caller = asyncio.create_task(self._call_out())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(called.wait(), self._site.settings.wait_seconds)
        finally:
            del self._waiting[suggestion_id]

    async def _call_out(self) -> None:
        while asked := dict(self._waiting):
            running: set[str] = set()
            with suppress(Exception):  # each request then meets the error itself, and reports it
                running = await run_in_threadpool(suggestions.still_running, self._site, list(asked))
            for suggestion_id in asked.keys() - running:
                asked[suggestion_id].set()
            await asyncio.sleep(min(_PAUSE_SECONDS * len(asked), _LONGEST_PAUSE))  # a queue is slow anyway
