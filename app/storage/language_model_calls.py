"""The latest calls to the language model, which all processes count and reuse."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from app.storage import retention
from app.storage.schema import language_model_calls as calls

_HOUR = 3600


class Call(NamedTuple):
    id: str
    user_id: str
    at: float
    digest: str | None
    """Of all that was sent. `None` once the call has failed, or its answer has been forgotten."""
    answer: bytes | None = None
    paused_until: float | None = None


def add(connection: Connection, call: Call) -> None:
    connection.execute(insert(calls), call._asdict())


def change(connection: Connection, call: Call, **columns: Any) -> None:
    """Does nothing to one that has been forgotten meanwhile."""
    connection.execute(update(calls).filter_by(id=call.id, digest=call.digest).values(columns))


def latest(connection: Connection, user_id: str, digest: str) -> Call | None:
    query = select(calls).filter_by(user_id=user_id, digest=digest).order_by(calls.c.at.desc())
    row = connection.execute(query.limit(1)).first()
    return Call._make(row) if row else None


def in_last_hour(connection: Connection, user_id: str | None = None) -> int:
    query = select(func.count()).where(calls.c.at > time.time() - _HOUR)
    return connection.scalar(query.where(calls.c.user_id == user_id) if user_id else query) or 0


def is_paused(connection: Connection) -> bool:
    return (connection.scalar(select(func.max(calls.c.paused_until))) or 0) > time.time()


def forget_answers(connection: Connection, user_ids: Collection[str]) -> None:
    """The calls still count."""
    connection.execute(update(calls).where(calls.c.user_id.in_(user_ids)).values(digest=None, answer=None))


def prune(connection: Connection) -> None:
    connection.execute(delete(calls).where(calls.c.at < time.time() - retention.PERSONAL_SECONDS))
