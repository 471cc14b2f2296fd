"""Claims jobs from the database and runs them, keeping their leases alive."""

import logging
import time
from concurrent.futures.process import BrokenProcessPool
from threading import Event, Lock

from app.cache.visual import VisualCache
from app.cache.vocabulary import OwnTermsCache
from app.errors import ReeltagError, Unavailable, UnreadableMedia
from app.jobs import table
from app.jobs.context import Context
from app.runtime.logs import request_id
from app.service import vectors
from app.service.extraction import ExtractionPipeline
from app.storage import jobs
from app.storage.database import Outage
from app.storage.jobs import Job, Queue
from app.storage.site import Site, new_id

log = logging.getLogger(__name__)
_PAUSE_AFTER_OUTAGE = 2
_PATIENCE_SECONDS = 86_400
"""Until a job is this old, an attempt that meets an outage does not count."""


class Worker:
    """Holds the encoder and the index. Any number of threads may call `drain`."""

    def __init__(self, site: Site, pipeline: ExtractionPipeline, takes_uploads: bool = True) -> None:
        self.stopping = Event()
        self.visual_cache = VisualCache(site)
        self._id = new_id()
        self._site = site
        self._context = Context(site, pipeline, self.visual_cache, OwnTermsCache(site))
        self._takes_uploads = takes_uploads
        self._claiming = Lock()
        self._held: dict[tuple[str, float, int], Job] = {}
        self._interrupted: list[Job] = []
        pipeline.encoder(vectors.active_space(site))
        self.visual_cache.latest()
        self.renew()

    def renew(self) -> None:
        """Call several times in a lease."""
        interrupted = self._interrupted[:]
        with self._site.database.write_alone() as connection:
            if self._takes_uploads and not self.stopping.is_set():
                jobs.report_for_work(connection, self._id)
            jobs.renew(connection, list(self._held.values()))
            for job in interrupted:
                jobs.hand_back(connection, job, _PAUSE_AFTER_OUTAGE)
        del self._interrupted[: len(interrupted)]

    def retire(self) -> None:
        """Hand back the jobs that are still held."""
        with self._site.database.write_alone() as connection:
            jobs.retire(connection, self._id)
            for job in [*self._held.values(), *self._interrupted]:
                jobs.hand_back(connection, job)

    def drain(self, queue: Queue) -> None:
        """Run a queue's jobs until it has none."""
        while self._has_work(queue):
            with self._claiming:
                if self.stopping.is_set() or (job := self._claim(queue)) is None:
                    return
                if job.kind == "read" and job.attempts > 1:
                    # It may be what ended another worker. Alone, it takes no other upload along.
                    while any(other.kind == "read" and other != job for other in list(self._held.values())):
                        time.sleep(0.02)
                    self._run(job)
                    continue
            self._run(job)

    def _has_work(self, queue: Queue) -> bool:
        with self._site.database.read() as connection:
            if queue == Queue.SLOW and self._takes_uploads and jobs.waiting(connection, Queue.UPLOADS):
                return False  # forms go first
            return jobs.waiting(connection, queue)

    def _claim(self, queue: Queue) -> Job | None:
        with self._site.database.write_alone() as connection:
            job = jobs.claim(connection, queue)
        if job:
            self._held[job.id, job.created_at, job.attempts] = job
        return job

    def _run(self, job: Job) -> None:
        began, meter = time.monotonic(), self._site.meter
        request_id.set(job.payload.get("request"))
        facts = {"job": job.id, "kind": job.kind, "queue": job.queue, "attempt": job.attempts}
        log.info("Job started", extra={"facts": facts})
        if job.queue == Queue.UPLOADS:
            meter.observe("stage_seconds", "wait", time.time() - job.created_at)
        try:
            outcome = self._attempt(job)
        except Outage as outage:
            log.warning("%s", outage, extra={"facts": facts})
            outcome = "interrupted"
            if time.time() - job.created_at < _PATIENCE_SECONDS:
                self._interrupted.append(job)
        finally:
            self._held.pop((job.id, job.created_at, job.attempts), None)
        meter.count("jobs", job.queue, outcome)
        facts |= {"outcome": outcome, "seconds": round(time.monotonic() - began, 3)}
        log.info("Job ended", extra={"facts": facts})
        request_id.set(None)

    def _attempt(self, job: Job) -> str:
        try:
            if job.attempts > jobs.MOST_ATTEMPTS:
                raise (UnreadableMedia if job.kind == "read" else Unavailable)(
                    f"The job ended its worker {jobs.MOST_ATTEMPTS} times. "
                    "Check the file, and the worker's memory."
                )
            table.run(job, self._context)
            return "done"
        except Outage:
            raise
        except ReeltagError as error:
            table.give_up(self._site, job, error)
            return "failed"
        except BrokenProcessPool:
            log.warning("The process of job %s died; the job runs again when its lease ends", job.id)
        except Exception:
            log.exception("Job %s failed on attempt %d", job.id, job.attempts)
            if job.attempts == jobs.MOST_ATTEMPTS:
                table.give_up(
                    self._site, job, ReeltagError("The job failed. The worker's log has the cause.")
                )
        return "crashed"
