"""The worker process that `reeltag serve` starts, wakes and restarts."""

import logging
from collections.abc import Mapping
from multiprocessing.synchronize import Semaphore
from threading import Event, Thread
from typing import Self

from app.errors import Unavailable
from app.runtime.logs import configure_logging
from app.runtime.processes import SPAWN, die_with_parent
from app.runtime.settings import Settings
from app.runtime.threads import repeat
from app.storage.jobs import Queue
from workers.process import GRACE_SECONDS, work

log = logging.getLogger(__name__)


def _work(settings: Settings, wakeups: Mapping[Queue, Semaphore], ready: Semaphore) -> None:
    die_with_parent()
    configure_logging(settings.log_level)
    work(settings, wakeups, lambda queue: wakeups[queue].release(), ready.release)


class Supervisor:
    """Semaphores carry the wake-ups, since a process that is killed cannot leave one locked."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._wakeups = {queue: SPAWN.Semaphore(0) for queue in Queue}
        self._ready = SPAWN.Semaphore(0)
        self._stopping = Event()
        self._keeper: Thread | None = None

    def notify(self, queue: Queue) -> None:
        self._wakeups[queue].release()

    def _start(self) -> None:
        self._process = SPAWN.Process(
            target=_work, args=(self._settings, self._wakeups, self._ready), name="worker"
        )
        self._process.start()

    def _keep_alive(self) -> None:
        if not self._process.is_alive():
            log.warning("The worker ended with code %s, and is restarted", self._process.exitcode)
            self._start()

    def wait_until_ready(self) -> None:
        while not self._ready.acquire(timeout=0.2):
            if not self._process.is_alive():
                raise Unavailable("The worker could not start. The lines above have the cause.")
        self._keeper = repeat(self._keep_alive, 1, self._stopping)

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._keeper:
            self._keeper.join()
        self._process.terminate()
        self._process.join(GRACE_SECONDS + 2)
        self._process.kill()
