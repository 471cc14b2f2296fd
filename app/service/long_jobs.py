"""Starting long jobs, and asking after them."""

from typing import Literal

from sqlalchemy import Connection

from app.errors import NotFound
from app.storage import changes, jobs
from app.storage.changes import Change
from app.storage.jobs import Job, Queue
from app.storage.site import Site, new_id

LongJob = Literal["retrain", "encode", "evaluate", "purge", "scan"]
_INPUTS = Change.VIDEOS, Change.IMPORTED, Change.KEYFRAMES, Change.SUBSCRIPTIONS, Change.FORGOTTEN


def _has_missed_changes(connection: Connection, job: Job) -> bool:
    return job.status == "running" and changes.any_since(connection, job.created_at, _INPUTS)


def start(site: Site, kind: LongJob, **payload: object) -> Job:
    """A like job does for this request too, if it still waits, or runs and has missed no change."""
    with site.database.write_alone() as connection:
        job = jobs.latest(connection, kind, "queued") or jobs.latest(connection, kind, "running")
        if job is None or job.payload != payload or _has_missed_changes(connection, job):
            jobs.enqueue(connection, job := Job(new_id(), Queue.TRAINING, kind, payload))
    site.notify(Queue.TRAINING)
    return job


def find(site: Site, job_id: str) -> Job:
    with site.database.read() as connection:
        if job := jobs.find(connection, job_id):
            return job
    raise NotFound("There is no such job. Jobs are kept for seven days.")
