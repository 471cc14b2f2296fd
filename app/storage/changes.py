"""The change log, by which every process keeps its caches current."""

import time
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.storage import retention
from app.storage.schema import changes, state


class Change(StrEnum):
    VIDEOS = "videos"
    IMPORTED = "imported"
    """New videos in bulk. Caches take them in the background, so that no request waits."""
    IMPORT_ENDED = "import ended"
    KEYFRAMES = "keyframes"
    SUBSCRIPTIONS = "subscriptions"
    FORGOTTEN = "forgotten"
    """Users whose data has left the models."""
    MODEL = "model"
    TAG_LISTS = "tag lists"
    VOCABULARY = "vocabulary"
    MERGES = "merges"
    SPACE = "space"
    TAG_VECTORS = "tag vectors"
    CLASSIFIERS = "classifiers"
    """They, their categories or the is-a pairs."""


Changed = dict[Change, set[str]]


class Position(NamedTuple):
    site_id: str
    revision: int
    pruned_to: int


_POSITION = select(state)


def position(connection: Connection) -> Position:
    return Position(*connection.execute(_POSITION).one())


def log(connection: Connection, kind: Change, keys: Iterable[str] = ()) -> None:
    """Call inside `Database.revise`."""
    revision = select(state.c.revision).scalar_subquery()
    connection.execute(
        insert(changes).values(revision=revision), {"at": time.time(), "kind": kind, "keys": [*keys]}
    )


def between(connection: Connection, after: int, through: int, kinds: Iterable[Change]) -> Changed:
    changed: Changed = defaultdict(set)
    wanted = changes.c.revision.between(after + 1, through), changes.c.kind.in_(list(kinds))
    for kind, keys in connection.execute(select(changes.c.kind, changes.c["keys"]).where(*wanted)):
        changed[Change(kind)].update(keys)
    return dict(changed)


def next_import(connection: Connection, after: int) -> int | None:
    wanted = changes.c.revision > after, changes.c.kind == Change.IMPORTED
    revision: int | None = connection.scalar(select(func.min(changes.c.revision)).where(*wanted))
    return revision


def last_import(connection: Connection) -> float:
    """When an import last wrote videos or keyframes, or 0."""
    return (
        connection.scalar(
            select(func.max(changes.c.at)).where(changes.c.kind.in_([Change.IMPORTED, Change.IMPORT_ENDED]))
        )
        or 0
    )


def any_since(connection: Connection, moment: float, kinds: Iterable[Change]) -> bool:
    wanted = changes.c.at >= moment, changes.c.kind.in_(list(kinds))
    return bool(connection.scalar(select(exists().where(*wanted))))


def prune(connection: Connection) -> None:
    old = changes.c.at < time.time() - retention.PERSONAL_SECONDS
    if newest := connection.scalar(select(func.max(changes.c.revision)).where(old)):
        connection.execute(update(state).values(pruned_to=newest))
        connection.execute(delete(changes).where(changes.c.revision <= newest))
