"""Every lasting table as JSON Lines in a zip file, which either database can restore."""

import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, LargeBinary, Table, delete, exists, insert, select, update

from app.batches import batches
from app.errors import Conflict, InvalidInput
from app.storage import schema

FORMAT = 1
MANIFEST = "reeltag-backup.json"
_PASSING = (schema.state, schema.changes, schema.jobs, schema.workers, schema.tallies)
_WRITTEN_BY_USERS = (schema.videos, schema.subscriptions, schema.preferences, schema.tag_lists)
_UNREAD = "The backup was made before this upload had been read. Send it again."
Progress = Callable[[str], None]


def _lasting() -> list[Table]:
    """Each after those that it refers to."""
    return [table for table in schema.metadata.sorted_tables if table not in _PASSING]


def _converted(table: Table, rows: Iterator[dict[str, Any]], how: Callable[[Any], Any]) -> Iterator[Any]:
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    return (row | {name: how(row[name]) for name in binary if row[name] is not None} for row in rows)


def dump(
    connection: Connection, archive: ZipFile, settings: Mapping[str, object], progress: Progress
) -> None:
    """Call inside `Database.read`, which makes it one moment's state."""
    for table in _lasting():
        progress(f"Exporting {table.name}")
        rows = connection.execute(select(table).execution_options(yield_per=500))
        with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as file:
            for batch in batches(_converted(table, (row._asdict() for row in rows), b64encode), 100):
                file.write(b"".join(to_json(row) + b"\n" for row in batch))
    manifest = {"format": FORMAT, "schema": schema.VERSION, "made_at": time.time(), "settings": settings}
    archive.writestr(MANIFEST, to_json(manifest, indent=2))


def settings_of(archive: ZipFile) -> dict[str, object]:
    """Refuses a backup that this release cannot restore."""
    manifest = from_json(archive.read(MANIFEST))
    if (manifest["format"], manifest["schema"]) != (FORMAT, schema.VERSION):
        raise InvalidInput(
            f"The backup has format {manifest['format']} and schema {manifest['schema']}, and this reeltag "
            f"has {FORMAT} and {schema.VERSION}. Restore it with the release that made it, then upgrade."
        )
    return dict(manifest["settings"])


def restore(connection: Connection, archive: ZipFile, progress: Progress) -> dict[str, int]:
    """Call inside `Database.revise`. Returns each table's number of rows."""
    if any(connection.scalar(select(exists().select_from(table))) for table in _WRITTEN_BY_USERS):
        raise Conflict("This site already holds data. Restore a backup into a new database or data folder.")
    for table in reversed(_lasting()):
        connection.execute(delete(table))
    counts = {}
    for table in _lasting():
        progress(f"Restoring {table.name}")
        counts[table.name] = 0
        with archive.open(f"{table.name}.jsonl") as file:
            for batch in batches(_converted(table, map(from_json, file), b64decode), 500):
                connection.execute(insert(table), batch)
                counts[table.name] += len(batch)
    _end_unread(connection)
    # To every cache and snapshot, this is now another site.
    connection.execute(update(schema.state).values(site_id=uuid4().hex, pruned_to=schema.state.c.revision))
    connection.execute(delete(schema.changes))
    return counts


def _end_unread(connection: Connection) -> None:
    """Uploads that waited for a worker are not in a backup, so nothing may wait for them."""
    reels, suggestions = schema.reels, schema.suggestions
    unread = reels.c.seconds.is_(None), reels.c.error.is_(None)
    connection.execute(update(reels).where(*unread).values(error=_UNREAD))
    connection.execute(
        update(suggestions).where(suggestions.c.running).values(running=False, degraded=["video"])
    )
