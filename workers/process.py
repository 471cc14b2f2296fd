"""A worker process from its start to its orderly end, in either deployment."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from threading import get_native_id
from typing import NoReturn, Protocol

from app.cache.replica import spare_from_collection
from app.jobs import cleanup
from app.runtime.settings import Settings
from app.runtime.threads import repeat
from app.storage import jobs
from app.storage.database import Outage
from app.storage.jobs import Queue
from app.storage.meter import FLUSH_SECONDS
from app.storage.site import Notify, open_site

log = logging.getLogger(__name__)
GRACE_SECONDS = 8
"""For the uploads in hand when SIGTERM comes. Less than is left of their leases."""
_NICENESS = 8
"""On a shared machine, a request without media then goes ahead of the videos."""
_SLOW_NICENESS = 16
_TEXT_THREADS = 4
POLL_SECONDS = 1
"""How soon a job is found whose notification was lost."""


class Wakeup(Protocol):
    """A semaphore, of threads or of processes."""

    def acquire(self, *, timeout: float) -> bool: ...

    def release(self) -> None: ...


def work(
    settings: Settings, wakeups: Mapping[Queue, Wakeup], notify: Notify, ready: Callable[[], None]
) -> NoReturn:
    """Serve the queues that have a wake-up, until SIGTERM."""
    # An API process imports this module, and needs no encoder.
    from app.service.extraction import ExtractionPipeline
    from workers.schedule import start_due_jobs
    from workers.worker import Worker

    os.nice(_NICENESS)  # before any thread or decoder starts, since each inherits it
    with open_site(settings, notify) as site, ExtractionPipeline(site) as pipeline:
        worker = Worker(site, pipeline, Queue.UPLOADS in wakeups)
        spare_from_collection()
        signalled: list[int] = []
        signal.signal(signal.SIGTERM, lambda number, _: signalled.append(number))  # a handler takes no lock
        tasks: list[tuple[float, Callable[[], None]]] = [
            (jobs.LEASE_SECONDS / 5, worker.renew),
            (1, worker.visual_cache.maintain),
            (FLUSH_SECONDS, site.meter.flush),
            (30, partial(start_due_jobs, site)),
            (cleanup.INTERVAL_SECONDS, partial(cleanup.clean_up, site)),
        ]
        for seconds, task in tasks:
            repeat(task, seconds, worker.stopping)

        def answer(queue: Queue) -> None:
            if queue == Queue.SLOW and sys.platform == "linux":  # where each thread has its own priority
                with suppress(PermissionError):  # it is lower already
                    os.setpriority(os.PRIO_PROCESS, get_native_id(), _SLOW_NICENESS)
            wakeups[queue].acquire(timeout=POLL_SECONDS)
            worker.drain(queue)

        threads = {Queue.UPLOADS: settings.lanes + 1, Queue.TEXT: _TEXT_THREADS}
        lanes = [
            (queue, repeat(partial(answer, queue), 0, worker.stopping))
            for queue in wakeups
            for _ in range(threads.get(queue, 1))
        ]
        ready()
        while not signalled:
            time.sleep(0.1)

        worker.stopping.set()
        deadline = time.monotonic() + GRACE_SECONDS
        for queue, _ in lanes:
            wakeups[queue].release()
        for queue, thread in lanes:
            if queue in (Queue.UPLOADS, Queue.MEDIA):
                thread.join(max(deadline - time.monotonic(), 0))
        with suppress(Outage):  # then the leases run out
            worker.retire()
            site.meter.flush()
        log.info("The worker has stopped")
        # Without waiting for a training, or closing the decoder under a job that was handed back.
        os._exit(0)
