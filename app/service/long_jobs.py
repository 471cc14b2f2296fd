"""Starting long jobs, and asking after them."""

from typing import Literal

from app.errors import NotFound
from app.storage import jobs
from app.storage.jobs import Job, Queue
from app.storage.site import Site, new_id

LongJob = Literal["retrain", "encode", "evaluate", "purge", "scan"]


def start(site: Site, kind: LongJob, **payload: object) -> Job:
    """A job of the same kind and payload that still waits does for this request too."""
    with site.database.write_alone() as connection:
        if (job := jobs.latest(connection, kind, "queued")) is None or job.payload != payload:
            jobs.enqueue(connection, job := Job(new_id(), Queue.TRAINING, kind, payload))
    site.notify(Queue.TRAINING)
    return job


def find(site: Site, job_id: str) -> Job:
    with site.database.read() as connection:
        if job := jobs.find(connection, job_id):
            return job
    raise NotFound("There is no such job. Jobs are kept for seven days.")
