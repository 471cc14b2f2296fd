"""Brings a database to the schema of this release."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from app.errors import Conflict
from app.storage import schema
from app.storage.database import Database, Outage

COPY_SUFFIX = ".before-migration"


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def migrate(database: Database) -> None:
    path = Path(database.engine.url.database or "")
    if database.is_sqlite and not path.exists():
        path.touch(mode=0o600)  # SQLite would let every user of the machine read it
    with database.read() as connection:
        found = _version(connection)
    if found == schema.VERSION:
        return None
    if found and found > schema.VERSION:
        raise Conflict(
            f"The database has schema {found}, and this reeltag knows {schema.VERSION}. Upgrade reeltag."
        )
    if not database.is_sqlite:
        with database.write_alone() as connection:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            return upgrade(connection)
    if found:
        _copy(path)
    with database.connect() as connection, connection.begin():
        # SQLite alters a table by dropping it, which must not take the rows that refer to it along.
        connection.detach()
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        return upgrade(connection)


def upgrade(connection: Connection, version: str = "head") -> None:
    from alembic import command  # slow to import, and rarely needed
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    config.attributes["connection"] = connection
    command.upgrade(config, version)


def _copy(path: Path) -> None:
    copy = path.with_name(path.name + COPY_SUFFIX)
    copy.unlink(missing_ok=True)
    copy.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path)) as source:
            source.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.OperationalError as error:
        copy.unlink()
        raise Outage.of(f"The copy at {copy}", error) from error
