"""Connections and transactions, on SQLite or PostgreSQL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Connection,
    Table,
    Text,
    any_,
    bindparam,
    create_engine,
    event,
    exc,
    func,
    make_url,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from app.errors import Unavailable
from app.storage.schema import state

_LOCK_SECONDS = 60
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    f"journal_size_limit={64 << 20}",
)
_POSTGRESQL = {  # a server that vanishes is noticed in seconds, where TCP would take a quarter of an hour
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
    "client_encoding": "utf8",
    "prepare_threshold": None,  # behind a pooler, the next transaction may meet another session
}
# Every write takes this lock first, so a revision cannot deadlock with another write.
# A process that freezes while it holds the lock loses its connection.
_LOCK = (
    f"SELECT set_config('lock_timeout', '{_LOCK_SECONDS}s', true), "
    "set_config('idle_in_transaction_session_timeout', '30s', true), "
    "pg_advisory_xact_lock{}(hashtext('reeltag'), hashtext(current_schema()))"
)
_READ_ONLY = "25006"  # SQLSTATE of a server that a failover has demoted
_REVISE = update(state).values(revision=state.c.revision + 1)


class Outage(Unavailable):
    """Storage is unreachable or full. Whatever met this is not at fault, and can be tried again."""

    @classmethod
    def of(cls, what: str, cause: object) -> "Outage":
        first_line = str(cause).strip().partition("\n")[0].rstrip(".")
        return cls(f"{what} failed ({first_line}). Check that it can be reached, and has room.")


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url if self.is_sqlite else url.set(drivername="postgresql+psycopg"),
            connect_args={"timeout": _LOCK_SECONDS} if self.is_sqlite else _POSTGRESQL,
            pool_pre_ping=not self.is_sqlite,
            pool_size=12,
            max_overflow=8,
            pool_use_lifo=True,
            hide_parameters=True,
            json_serializer=lambda value: to_json(value, inf_nan_mode="null").decode(),  # JSON has no NaN
            json_deserializer=from_json,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """For the few statements that cannot run in a transaction."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except exc.TimeoutError as error:
            raise Outage.of("The database", "every connection is busy") from error
        except exc.DBAPIError as error:
            gone = error.connection_invalidated or getattr(error.orig, "sqlstate", None) == _READ_ONLY
            if gone or isinstance(error, exc.OperationalError):
                raise Outage.of("The database", error.orig) from error
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def write(self) -> AbstractContextManager[Connection]:
        """For rows that no process caches. Runs beside other such writes, but never beside a revision."""
        return self._writing("_shared")

    def write_alone(self) -> AbstractContextManager[Connection]:
        """For a write that rests on what it has read."""
        return self._writing("")

    @contextmanager
    def revise(self) -> Iterator[Connection]:
        """For writes that go into the change log. They run alone, so they commit in order."""
        with self.write_alone() as connection:
            connection.execute(_REVISE)
            yield connection

    @contextmanager
    def _writing(self, mode: str) -> Iterator[Connection]:
        with self.connect() as connection, connection.begin():
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else _LOCK.format(mode))
            yield connection

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds what was deleted. Yields to a long reader."""
        if self.is_sqlite:
            with self.connect() as connection:
                connection.detach()
                connection.exec_driver_sql("PRAGMA busy_timeout=250")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions begin where this module says
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what happens on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, overwriting the given columns of those whose primary key exists."""
    if not rows:
        return
    statement = insert_into(connection, table)
    key = table.primary_key.columns
    if changed := {name: statement.excluded[name] for name in rows[0] if name not in key}:
        connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changed), rows)
    else:
        connection.execute(statement.on_conflict_do_nothing(), rows)


def in_list(connection: Connection, column: Column[str], values: Iterable[str]) -> ColumnElement[bool]:
    """Like `in_`, but with all values in one parameter, which makes hundreds of them much cheaper."""
    if connection.dialect.name == "sqlite":
        return column.in_(select(func.json_each(to_json(list(values)).decode()).table_valued("value")))
    return column == any_(bindparam(None, list(values), postgresql.ARRAY(Text)))
