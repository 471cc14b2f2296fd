"""Running totals of the whole site, to which every process adds what it has counted."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.database import insert_into
from app.storage.schema import metrics


class MetricKey(NamedTuple):
    metric: str
    labels: str
    """The values of the metric's labels, with a tab between them."""
    part: str = ""
    """In a histogram: a bucket's upper bound, or `sum`."""


def add(connection: Connection, counted: Mapping[MetricKey, float]) -> None:
    statement = insert_into(connection, metrics)
    summed = {"value": metrics.c.value + statement.excluded.value}
    rows = [key._asdict() | {"value": counted[key]} for key in sorted(counted)]  # one order of locks
    connection.execute(statement.on_conflict_do_update(index_elements=metrics.primary_key, set_=summed), rows)


def totals(connection: Connection) -> dict[MetricKey, float]:
    return {MetricKey(*key): value for *key, value in connection.execute(select(metrics))}
