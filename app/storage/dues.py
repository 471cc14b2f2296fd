"""The long jobs that deleting and hiding have made due. One job settles any number of withdrawals."""

import time
from typing import Literal, get_args

from sqlalchemy import Connection, delete, select, update

from app.storage.database import insert_into
from app.storage.schema import dues

Due = Literal["retrain", "purge"]


def note_withdrawal(connection: Connection) -> None:
    now = time.time()
    rows = [{"kind": kind, "since": now, "latest": now} for kind in get_args(Due)]
    statement = insert_into(connection, dues)
    connection.execute(
        statement.on_conflict_do_update(index_elements=[dues.c.kind], set_={"latest": now}), rows
    )


def waited(connection: Connection, kind: Due) -> float:
    """Seconds since the first withdrawal that no job of this kind has settled, or 0."""
    since: float | None = connection.scalar(select(dues.c.since).where(dues.c.kind == kind))
    return time.time() - since if since else 0


def settle(connection: Connection, kind: str, through: float) -> None:
    """What was withdrawn after that time stays due."""
    its = dues.c.kind == kind
    connection.execute(delete(dues).where(its, dues.c.latest < through))
    connection.execute(update(dues).where(its, dues.c.since < through).values(since=through))
