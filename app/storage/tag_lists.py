"""The tags that the operator has blocked."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from app.errors import TooLarge
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import tag_lists

_NAME = "blocklist"
MOST_TAGS = 200_000


def blocked(connection: Connection) -> list[str]:
    return connection.scalar(select(tag_lists.c.tags).where(tag_lists.c.name == _NAME)) or []


def block(connection: Connection, tags: Sequence[str]) -> None:
    if len(tags) > MOST_TAGS:
        raise TooLarge(f"A list can hold {MOST_TAGS:,} tags. Remove some first.")
    upsert(connection, tag_lists, [{"name": _NAME, "tags": list(tags)}])
    changes.log(connection, Change.TAG_LISTS)
