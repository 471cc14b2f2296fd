"""The operator's lists of tags."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import Connection, select

from app.errors import TooLarge
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import tag_lists

TagList = Literal["blocklist", "closed-vocabulary"]
MOST_TAGS = 200_000


def get(connection: Connection, name: TagList) -> list[str]:
    return connection.scalar(select(tag_lists.c.tags).where(tag_lists.c.name == name)) or []


def replace(connection: Connection, name: TagList, tags: Sequence[str]) -> None:
    if len(tags) > MOST_TAGS:
        raise TooLarge(f"A list can hold {MOST_TAGS:,} tags. Remove some first.")
    upsert(connection, tag_lists, [{"name": name, "tags": list(tags)}])
    changes.log(connection, Change.TAG_LISTS)
