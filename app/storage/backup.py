"""Every lasting table as JSON Lines in a zip file, which either database can restore."""

import sqlite3
import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4
from zipfile import ZipFile

from pydantic_core import from_json, to_json
from sqlalchemy import (
    JSON,
    Connection,
    LargeBinary,
    MetaData,
    NullPool,
    Table,
    create_engine,
    delete,
    exists,
    insert,
    select,
    update,
)
from sqlalchemy.exc import OperationalError

from app.errors import Conflict, InvalidInput
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.storage import schema
from app.storage.database import Outage
from app.storage.migrate import upgrade

FORMAT = 1
MANIFEST = "reeltag-backup.json"
_PASSING = (
    schema.state,
    schema.changes,
    schema.jobs,
    schema.workers,
    schema.metrics,
    schema.term_vectors,
    schema.language_model_calls,
)
_WRITTEN_BY_USERS = (
    schema.videos,
    schema.subscriptions,
    schema.preferences,
    schema.tag_lists,
    schema.tag_merges,
    schema.pairs,
)
_UNREAD = "The backup was made before this upload had been read. Send it again."
Row = dict[str, Any]
Rows = Callable[[Table], Iterator[Row]]


class Manifest(NamedTuple):
    schema: str
    settings: dict[str, object]


def lasting() -> list[Table]:
    """Each after those that it refers to."""
    return [table for table in schema.metadata.sorted_tables if table not in _PASSING]


def _converted(table: Table, rows: Iterator[Row], how: Callable[[Any], Any]) -> Iterator[Row]:
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    return (row | {name: how(row[name]) for name in binary if row[name] is not None} for row in rows)


def _stored(connection: Connection, table: Table) -> Iterator[Row]:
    return (row._asdict() for row in connection.execute(select(table).execution_options(yield_per=500)))


def _archived(archive: ZipFile, table: Table) -> Iterator[Row]:
    with archive.open(f"{table.name}.jsonl") as file:
        yield from _converted(table, map(from_json, file), b64decode)


def dump(
    connection: Connection, archive: ZipFile, settings: Mapping[str, object], progress: Progress
) -> None:
    """Call inside `Database.read`, which makes it one moment's state."""
    for table in lasting():
        progress(f"Exporting {table.name}")
        with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as file:
            for batch in batches(_converted(table, _stored(connection, table), b64encode), 100):
                file.write(b"".join(to_json(row) + b"\n" for row in batch))
    manifest = {"format": FORMAT, "schema": schema.VERSION, "made_at": time.time(), "settings": settings}
    archive.writestr(MANIFEST, to_json(manifest, indent=2))


def manifest_of(archive: ZipFile) -> Manifest:
    """Refuses a backup of a later release."""
    manifest = from_json(archive.read(MANIFEST))
    if manifest["format"] > FORMAT or manifest["schema"] > schema.VERSION:
        raise InvalidInput(
            f"The backup has format {manifest['format']} and schema {manifest['schema']}, and this reeltag "
            f"knows {FORMAT} and {schema.VERSION}. Restore it with the release that made it, or a later one."
        )
    return Manifest(manifest["schema"], manifest["settings"])


@contextmanager
def current_rows(archive: ZipFile, progress: Progress) -> Iterator[Rows]:
    """A backup's rows in today's schema. Those of an older one pass through the migrations."""
    if (version := manifest_of(archive).schema) == schema.VERSION:
        yield partial(_archived, archive)
        return
    # Without a name, SQLite makes a temporary file that not even a killed process leaves behind.
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(""), poolclass=NullPool)
    with engine.connect() as scratch:
        try:
            upgrade(scratch, version)
            for table in _reflected(scratch):
                if f"{table.name}.jsonl" in archive.namelist():
                    progress(f"Migrating {table.name}")
                    _insert(scratch, table, _archived(archive, table))
            upgrade(scratch)
        except OperationalError as error:
            raise Outage.of("The backup's copy in the folder for temporary files", error.orig) from error
        yield partial(_stored, scratch)


def _reflected(connection: Connection) -> list[Table]:
    (metadata := MetaData()).reflect(connection)
    for column in (column for table in metadata.sorted_tables for column in table.c):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return metadata.sorted_tables


def _insert(connection: Connection, table: Table, rows: Iterator[Row]) -> int:
    count = 0
    for batch in batches(rows, 500):
        connection.execute(insert(table), batch)
        count += len(batch)
    return count


def restore(connection: Connection, rows: Rows, progress: Progress) -> dict[str, int]:
    """Call inside `Database.revise`. Returns each table's number of rows."""
    if any(connection.scalar(select(exists().select_from(table))) for table in _WRITTEN_BY_USERS):
        raise Conflict("This site already holds data. Restore a backup into a new database or data folder.")
    for table in reversed(lasting()):
        connection.execute(delete(table))
    counts = {}
    for table in lasting():
        progress(f"Restoring {table.name}")
        counts[table.name] = _insert(connection, table, rows(table))
    _end_unread(connection)
    connection.execute(update(schema.term_vectors).values(complete_for=None))  # they lack the restored terms
    # To every cache and snapshot, this is now another site.
    connection.execute(update(schema.state).values(site_id=uuid4().hex, pruned_to=schema.state.c.revision))
    connection.execute(delete(schema.changes))
    return counts


def _end_unread(connection: Connection) -> None:
    """Uploads that waited for a worker are not in a backup, so nothing may wait for them."""
    assets, suggestions = schema.assets, schema.suggestions
    unread = assets.c.seconds.is_(None), assets.c.error.is_(None)
    connection.execute(update(assets).where(*unread).values(error=_UNREAD))
    connection.execute(
        update(suggestions).where(suggestions.c.running).values(running=False, degraded=["video"])
    )
