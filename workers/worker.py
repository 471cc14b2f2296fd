"""Claims jobs from the database and runs them, keeping their leases alive."""

import logging
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from threading import Event, Thread

from app.errors import ReeltagError, Unavailable, UnreadableMedia
from app.processes import in_short_lived_process
from app.service import encoding, looking, upkeep
from app.service.eyes import Eyes
from app.service.site import Site, new_id
from app.service.watch import Watch
from app.storage import jobs
from app.storage.jobs import Job, Queue
from app.threads import repeat
from workers.long_jobs import run_long_job

log = logging.getLogger(__name__)


class Worker:
    """Holds the encoder and the index. Any number of threads may call `drain`."""

    def __init__(self, site: Site, eyes: Eyes) -> None:
        self.stopping = Event()
        self._id = new_id()
        self._site = site
        self._eyes = eyes
        self._watch = Watch(site)
        self._held: dict[str, Job] = {}
        eyes.encoder(encoding.active_space(site))
        self._watch.latest()
        self._renew()

    def start_chores(self) -> list[Thread]:
        chores: list[tuple[float, Callable[[], None]]] = [
            (jobs.LEASE_SECONDS / 5, self._renew),
            (1, self._watch.tend),
            (30, lambda: upkeep.schedule(self._site)),
            (600, lambda: upkeep.tidy(self._site)),
        ]
        return [repeat(chore, seconds, self.stopping) for seconds, chore in chores]

    def _renew(self) -> None:
        with self._site.database.write() as connection:
            jobs.renew(connection, self._id, list(self._held.values()))

    def retire(self) -> None:
        """Hand back the jobs that are still held, without counting the attempt."""
        with self._site.database.write() as connection:
            jobs.retire(connection, self._id)
            for job in list(self._held.values()):
                jobs.change(connection, job, status="queued", lease_until=None, attempts=job.attempts - 1)

    def drain(self, queue: Queue) -> None:
        """Run a queue's jobs until it has none."""
        while not self.stopping.is_set():
            with self._site.database.write() as connection:
                job = jobs.claim(connection, queue)
            if job is None:
                return
            self._held[job.id] = job
            try:
                self._attempt(job)
            finally:
                self._held.pop(job.id, None)

    def _attempt(self, job: Job) -> None:
        began = time.monotonic()
        try:
            if job.attempts > jobs.MOST_ATTEMPTS:
                raise (UnreadableMedia if job.kind == "look" else Unavailable)(
                    f"The job ended its worker {jobs.MOST_ATTEMPTS} times. "
                    "Check the file, and the worker's memory."
                )
            if job.kind == "look":
                looking.look(job, self._eyes, self._watch)
            else:
                in_short_lived_process(run_long_job, self._site.settings, job)
        except ReeltagError as error:
            looking.give_up(self._site, job, error)
        except BrokenProcessPool:
            log.warning("The process of job %s died; the job runs again when its lease ends", job.id)
        except Exception:
            log.exception("Job %s failed on attempt %d", job.id, job.attempts)
            if job.attempts == jobs.MOST_ATTEMPTS:
                looking.give_up(
                    self._site, job, ReeltagError("The job failed. The worker's log has the cause.")
                )
        log.debug("Job %s (%s) took %.2f s", job.id, job.kind, time.monotonic() - began)
