"""A worker process from its start to its orderly end, in either deployment."""

import logging
import os
import signal
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NoReturn, Protocol

from app.service import upkeep
from app.service.follower import spare_from_collection
from app.service.meter import FLUSH_SECONDS
from app.service.site import Doorbell, open_site
from app.settings import Settings
from app.storage import jobs
from app.storage.database import Outage
from app.storage.jobs import Queue
from app.threads import repeat

log = logging.getLogger(__name__)
GRACE_SECONDS = 8
"""For the uploads in hand when SIGTERM comes. Less than is left of their leases."""
_NICENESS = 8
"""On a shared machine, a request without media then goes ahead of the videos."""
POLL_SECONDS = 1
"""How soon a job is found whose ring was lost."""


class Bell(Protocol):
    """A semaphore, of threads or of processes."""

    def acquire(self, *, timeout: float) -> bool: ...

    def release(self) -> None: ...


def work(
    settings: Settings, bells: Mapping[Queue, Bell], ring: Doorbell, ready: Callable[[], None]
) -> NoReturn:
    """Serve the queues that have a bell, until SIGTERM."""
    from app.service.eyes import Eyes  # an API process imports this module, and needs no encoder
    from workers.schedule import start_due_jobs
    from workers.worker import Worker

    os.nice(_NICENESS)  # before any thread or decoder starts, since each inherits it
    with open_site(settings, ring) as site, Eyes(site) as eyes:
        worker = Worker(site, eyes, Queue.UPLOADS in bells)
        spare_from_collection()
        signalled: list[int] = []
        signal.signal(signal.SIGTERM, lambda number, _: signalled.append(number))  # a handler takes no lock
        chores: list[tuple[float, Callable[[], None]]] = [
            (jobs.LEASE_SECONDS / 5, worker.renew),
            (1, worker.watch.tend),
            (FLUSH_SECONDS, site.meter.flush),
            (30, partial(start_due_jobs, site)),
            (upkeep.TIDY_SECONDS, partial(upkeep.tidy, site)),
        ]
        for seconds, chore in chores:
            repeat(chore, seconds, worker.stopping)

        def answer(queue: Queue) -> None:
            bells[queue].acquire(timeout=POLL_SECONDS)
            worker.drain(queue)

        lanes = [
            (queue, repeat(partial(answer, queue), 0, worker.stopping))
            for queue in bells
            for _ in range(settings.lanes + 1 if queue == Queue.UPLOADS else 1)
        ]
        ready()
        while not signalled:
            time.sleep(0.1)

        worker.stopping.set()
        deadline = time.monotonic() + GRACE_SECONDS
        for queue, _ in lanes:
            bells[queue].release()
        for queue, thread in lanes:
            if queue != Queue.TRAINING:
                thread.join(max(deadline - time.monotonic(), 0))
        with suppress(Outage):  # then the leases run out
            worker.retire()
            site.meter.flush()
        log.info("The worker has stopped")
        # Without waiting for a training, or closing the decoder under a job that was handed back.
        os._exit(0)
