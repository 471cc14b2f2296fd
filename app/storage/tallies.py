"""Running totals of the whole site, to which every process adds what it has counted."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.database import insert_into
from app.storage.schema import tallies


class Tally(NamedTuple):
    metric: str
    labels: str
    """The values of the metric's labels, with a tab between them."""
    part: str = ""
    """In a histogram: a bucket's upper bound, or `sum`."""


def add(connection: Connection, counted: Mapping[Tally, float]) -> None:
    statement = insert_into(connection, tallies)
    summed = {"value": tallies.c.value + statement.excluded.value}
    rows = [tally._asdict() | {"value": counted[tally]} for tally in sorted(counted)]  # one order of locks
    connection.execute(statement.on_conflict_do_update(index_elements=tallies.primary_key, set_=summed), rows)


def totals(connection: Connection) -> dict[Tally, float]:
    return {Tally(*key): value for *key, value in connection.execute(select(tallies))}
