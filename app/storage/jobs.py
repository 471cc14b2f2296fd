"""Jobs: rows with a lease and a count of attempts. A queue only tells workers when to look."""

import time
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal_column,
    select,
    update,
)

from app.storage import retention
from app.storage.database import insert_into
from app.storage.schema import assets, jobs, suggestions, workers

LEASE_SECONDS = 15.0
MOST_ATTEMPTS = 3
OF_ASSET, OF_SUGGESTION = "asset:", "suggestion:"
"""Before an id, these make the id of its slow extraction."""
DROPPED = "The job was dropped, since there was no room for it."
Status = Literal["queued", "running", "done", "failed"]
_OPEN = jobs.c.status.in_(["queued", "running"])
_BY_IDS = select(jobs).where(jobs.c.id.in_(bindparam("ids"))).order_by(jobs.c.id)
_UPLOAD_ID = func.replace(jobs.c.id, OF_ASSET, "")
"""For a job with an upload: the id of its asset, which a form's suggestion has too."""
_CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "date_part('epoch', statement_timestamp())",
}


class Queue(StrEnum):
    UPLOADS = "uploads"
    """Someone is waiting at a form."""
    MEDIA = "media"
    TRAINING = "training"
    """One job at a time, in the whole site."""
    SLOW = "slow"
    """Slow extraction from files. It goes behind forms, and is dropped first."""
    TEXT = "text"
    """Slow extraction from a form's text, which mostly waits for another service."""


SERVED_WITH = {Queue.UPLOADS: Queue.TEXT, Queue.MEDIA: Queue.SLOW}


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


class Backlog(NamedTuple):
    """Jobs that wait or run."""

    jobs: int
    bytes: int
    since: float | None


def _now(connection: Connection) -> ColumnElement[float]:
    """Leases follow the database's clock, so that workers need not agree on the time."""
    return literal_column(_CLOCKS[connection.dialect.name], Double)


def enqueue(connection: Connection, job: Job, delay: float = 0) -> None:
    connection.execute(insert(jobs), job._replace(created_at=time.time())._asdict())
    if delay:
        connection.execute(update(jobs).filter_by(id=job.id).values(lease_until=_now(connection) + delay))


def remove(connection: Connection, job_id: str) -> None:
    """An attempt that is under way can then store nothing."""
    connection.execute(delete(jobs).filter_by(id=job_id))


def find_all(connection: Connection, job_ids: Sequence[str]) -> list[Job]:
    return list(map(Job._make, connection.execute(_BY_IDS, {"ids": job_ids})))


def find(connection: Connection, job_id: str) -> Job | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job._make(row) if row else None


def latest(connection: Connection, kind: str, status: Status | None = None) -> Job | None:
    query = select(jobs).where(jobs.c.queue == Queue.TRAINING, jobs.c.kind == kind)
    query = query.where(jobs.c.status.in_([status] if status else ["queued", "running", "done", "failed"]))
    row = connection.execute(query.order_by(jobs.c.created_at.desc()).limit(1)).first()
    return Job._make(row) if row else None


def backlog(connection: Connection, queue: Queue | None = None, user_id: str | None = None) -> Backlog:
    """Of one queue, or else of all that are never dropped."""
    query = select(func.count(), func.sum(jobs.c.bytes), func.min(jobs.c.created_at)).where(_OPEN)
    query = query.where(jobs.c.queue == queue if queue else jobs.c.queue != Queue.SLOW)
    query = query if user_id is None else query.where(jobs.c.user_id == user_id)
    count, size, since = connection.execute(query).one()
    return Backlog(count, int(size or 0), since)


def _free(connection: Connection, queue: Queue) -> ColumnElement[bool]:
    return (jobs.c.queue == queue) & _OPEN & (func.coalesce(jobs.c.lease_until, 0) < _now(connection))


def waiting(connection: Connection, queue: Queue) -> bool:
    """Whether a claim is worth its write."""
    return bool(connection.scalar(select(exists().where(_free(connection, queue)))))


def claim(connection: Connection, queue: Queue) -> Job | None:
    """Take a job that waits, or whose lease has run out. Call inside `Database.write_alone`.

    Jobs whose worker died come first, and slow extraction for a form before that for a published file.
    Then users take turns: the one served longest ago is next.
    """
    now, others = _now(connection), jobs.alias()
    busy = exists().where(jobs.c.queue == queue, jobs.c.status == "running", jobs.c.lease_until >= now)
    if queue == Queue.TRAINING and connection.scalar(select(busy)):
        return None
    served = select(func.max(others.c.lease_until)).where(others.c.user_id == jobs.c.user_id)
    for_forms = [~exists().where(suggestions.c.id == _UPLOAD_ID)] if queue == Queue.SLOW else []
    order = (
        jobs.c.status != "running",
        *for_forms,
        func.coalesce(served.scalar_subquery(), 0),
        jobs.c.created_at,
    )
    first = connection.scalar(select(jobs.c.id).where(_free(connection, queue)).order_by(*order).limit(1))
    values = {"status": "running", "attempts": jobs.c.attempts + 1, "lease_until": now + LEASE_SECONDS}
    connection.execute(update(jobs).where(jobs.c.id == first).values(values))
    row = connection.execute(select(jobs).where(jobs.c.id == first)).first()
    return Job._make(row) if row else None


def change(connection: Connection, job: Job, **columns: Any) -> bool:
    """Change a claimed job. False if another attempt has taken it over, or has ended it."""
    held = update(jobs).filter_by(
        id=job.id, created_at=job.created_at, attempts=job.attempts, status="running"
    )
    return bool(connection.execute(held.values(columns)).rowcount)


def renew(connection: Connection, held: Collection[Job]) -> None:
    for job in held:
        change(connection, job, lease_until=_now(connection) + LEASE_SECONDS)


def hand_back(connection: Connection, job: Job, pause: float = 0) -> None:
    """Let a job wait again, without counting the attempt."""
    change(connection, job, status="queued", attempts=job.attempts - 1, lease_until=_now(connection) + pause)


def cancel(connection: Connection, kind: str, why: str) -> None:
    """End the long jobs of a kind. One that runs stops at its next step."""
    ended = {"status": "done", "progress": None, "result": {"message": why, "version": None}}
    connection.execute(update(jobs).where(_OPEN, jobs.c.kind == kind).values(ended))


def cancel_erased(connection: Connection) -> list[str]:
    """End the jobs whose asset is gone, and return the uploads that they held."""
    orphaned = _OPEN, jobs.c.bytes > 0, ~exists().where(assets.c.id == _UPLOAD_ID)
    payloads = connection.scalars(select(jobs.c.payload).where(*orphaned)).all()
    connection.execute(update(jobs).where(*orphaned).values(status="done"))
    return [key for payload in payloads for key in payload["uploads"]]


def drop_slow(connection: Connection, room: int) -> list[str]:
    """End the oldest slow extractions until the rest fit in so many bytes. Returns their uploads."""
    excess, keys = backlog(connection, Queue.SLOW).bytes - room, []
    oldest = select(jobs).filter_by(queue=Queue.SLOW).where(_OPEN).order_by(jobs.c.created_at)
    for job in connection.execute(oldest).all() if excess > 0 else ():
        if excess > 0:
            connection.execute(update(jobs).filter_by(id=job.id).values(status="failed", error=DROPPED))
            excess -= job.bytes
            keys += job.payload["uploads"]
    return keys


def report_for_work(connection: Connection, worker_id: str) -> None:
    seen = {"seen_at": _now(connection)}
    statement = insert_into(connection, workers).values(id=worker_id, **seen)
    connection.execute(statement.on_conflict_do_update(index_elements=[workers.c.id], set_=seen))


def retire(connection: Connection, worker_id: str) -> None:
    connection.execute(delete(workers).where(workers.c.id == worker_id))


def live_workers(connection: Connection) -> int:
    """Those that read the uploads of forms."""
    alive = workers.c.seen_at > _now(connection) - LEASE_SECONDS
    return connection.scalar(select(func.count()).where(alive)) or 0


def open_uploads(connection: Connection) -> set[str]:
    """The stored uploads that some job still needs."""
    payloads = connection.scalars(select(jobs.c.payload).where(_OPEN))
    return {key for payload in payloads for key in payload.get("uploads", ())}


def prune(connection: Connection) -> None:
    long_ago = time.time() - retention.JOB_SECONDS
    connection.execute(delete(jobs).where(~_OPEN, jobs.c.created_at < long_ago))
    connection.execute(delete(workers).where(workers.c.seen_at < long_ago))
