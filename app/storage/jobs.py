"""Jobs: rows with a lease and a count of attempts. A queue only tells workers when to look."""

import time
from collections.abc import Collection
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from app.storage.database import upsert
from app.storage.schema import jobs, workers

LEASE_SECONDS = 15.0
MOST_ATTEMPTS = 3
_KEPT_SECONDS = 7 * 86_400
Status = Literal["queued", "running", "done", "failed"]
_OPEN = jobs.c.status.in_(["queued", "running"])


class Queue(StrEnum):
    UPLOADS = "uploads"
    """Someone is waiting at a form."""
    MEDIA = "media"
    TRAINING = "training"


class Job(NamedTuple):
    id: str
    queue: str
    kind: str
    payload: dict[str, Any]
    status: Status = "queued"
    attempts: int = 0
    created_at: float = 0
    bytes: int = 0
    user_id: str | None = None
    lease_until: float | None = None
    progress: str | None = None
    result: dict[str, Any] | None = None
    error: str | None = None


def enqueue(connection: Connection, job: Job) -> None:
    connection.execute(insert(jobs), job._replace(created_at=time.time())._asdict())


def find(connection: Connection, job_id: str) -> Job | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job._make(row) if row else None


def latest(connection: Connection, kind: str, status: Status | None = None) -> Job | None:
    query = select(jobs).where(jobs.c.queue == Queue.TRAINING, jobs.c.kind == kind)
    query = query.where(jobs.c.status.in_([status] if status else ["queued", "running", "done", "failed"]))
    row = connection.execute(query.order_by(jobs.c.created_at.desc()).limit(1)).first()
    return Job._make(row) if row else None


def claim(connection: Connection, queue: Queue) -> Job | None:
    """Take the oldest job that waits, or whose worker has stopped renewing its lease."""
    now = time.time()
    free = jobs.c.queue == queue, _OPEN, func.coalesce(jobs.c.lease_until, 0) < now
    oldest = (
        select(jobs.c.id).where(*free).order_by(jobs.c.created_at).limit(1).with_for_update(skip_locked=True)
    )
    taken = update(jobs).where(jobs.c.id == oldest.scalar_subquery())
    values = {"status": "running", "attempts": jobs.c.attempts + 1, "lease_until": now + LEASE_SECONDS}
    row = connection.execute(taken.values(values).returning(jobs)).first()
    return Job._make(row) if row else None


def change(connection: Connection, job: Job, **columns: Any) -> bool:
    """Change a claimed job. False if another attempt has taken it over, or has ended it."""
    held = jobs.c.id == job.id, jobs.c.attempts == job.attempts, jobs.c.status == "running"
    return bool(connection.execute(update(jobs).where(*held).values(columns)).rowcount)


def renew(connection: Connection, worker_id: str, held: Collection[Job]) -> None:
    upsert(connection, workers, [{"id": worker_id, "seen_at": time.time()}])
    for job in held:
        change(connection, job, lease_until=time.time() + LEASE_SECONDS)


def retire(connection: Connection, worker_id: str) -> None:
    connection.execute(delete(workers).where(workers.c.id == worker_id))


def live_workers(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(workers.c.seen_at > time.time() - LEASE_SECONDS)) or 0


def open_uploads(connection: Connection) -> set[str]:
    """The stored uploads that some job still needs."""
    payloads = connection.scalars(select(jobs.c.payload).where(_OPEN))
    return {key for payload in payloads for key in payload.get("uploads", ())}


def prune(connection: Connection) -> None:
    long_ago = time.time() - _KEPT_SECONDS
    connection.execute(delete(jobs).where(~_OPEN, jobs.c.created_at < long_ago))
    connection.execute(delete(workers).where(workers.c.seen_at < long_ago))
