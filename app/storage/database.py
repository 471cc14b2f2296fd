"""Connections and transactions, on SQLite or PostgreSQL."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from pydantic_core import from_json
from sqlalchemy import URL, Connection, Table, create_engine, event, make_url, update
from sqlalchemy.dialects import postgresql, sqlite

from app.storage.schema import state

T = TypeVar("T")
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url if self.is_sqlite else url.set(drivername="postgresql+psycopg"),
            connect_args={"timeout": 60} if self.is_sqlite else {"connect_timeout": 5},
            pool_pre_ping=not self.is_sqlite,
            pool_size=8,
            max_overflow=16,
            hide_parameters=True,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            json_deserializer=from_json,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """For rows that no process caches."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def revise(self) -> Iterator[Connection]:
        """For writes that go into the change log. The counter's lock makes them commit in order."""
        with self.write() as connection:
            connection.execute(update(state).values(revision=state.c.revision + 1))
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions begin where this module says
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, overwriting the given columns of those whose primary key exists."""
    if not rows:
        return
    statement = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
    key = table.primary_key.columns
    if changed := {name: statement.excluded[name] for name in rows[0] if name not in key}:
        connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changed), rows)
    else:
        connection.execute(statement.on_conflict_do_nothing(), rows)


def batches(items: Iterable[T], size: int = 1_000) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch
