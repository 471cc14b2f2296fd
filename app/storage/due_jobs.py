"""The long jobs that deleting and hiding have made due. One job settles any number of withdrawals."""

import time
from typing import Literal, get_args

from sqlalchemy import Connection, delete, select, update

from app.storage.database import insert_into
from app.storage.schema import due_jobs

Due = Literal["retrain", "purge"]


def note_withdrawal(connection: Connection) -> None:
    now = time.time()
    rows = [{"kind": kind, "since": now, "latest": now} for kind in get_args(Due)]
    statement = insert_into(connection, due_jobs)
    connection.execute(
        statement.on_conflict_do_update(index_elements=[due_jobs.c.kind], set_={"latest": now}), rows
    )


def waited(connection: Connection, kind: Due) -> float:
    """Seconds since the first withdrawal that no job of this kind has settled, or 0."""
    since: float | None = connection.scalar(select(due_jobs.c.since).where(due_jobs.c.kind == kind))
    return time.time() - since if since else 0


def settle(connection: Connection, kind: str, through: float) -> None:
    """What was withdrawn after that time stays due."""
    its = due_jobs.c.kind == kind
    connection.execute(delete(due_jobs).where(its, due_jobs.c.latest < through))
    connection.execute(update(due_jobs).where(its, due_jobs.c.since < through).values(since=through))
