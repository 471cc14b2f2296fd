"""What extractors have learned from the site's keyframes."""

from sqlalchemy import Connection, select

from app.storage.database import upsert
from app.storage.schema import codebooks


def find(connection: Connection, name: str) -> bytes | None:
    data: bytes | None = connection.scalar(select(codebooks.c.data).filter_by(kind=name))
    return data


def keep_first(connection: Connection, name: str, data: bytes) -> bytes:
    """Results of different codebooks would not compare. Call inside `Database.write_alone`."""
    if (first := find(connection, name)) is None:
        upsert(connection, codebooks, [{"kind": name, "data": data}])
    return first or data
