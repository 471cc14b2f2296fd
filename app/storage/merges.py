"""Which tags the operator has merged into which. No video's tags are rewritten."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from app.corpus.merges import Merges
from app.language.tags import fold
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import in_list, upsert
from app.storage.keys import digest
from app.storage.schema import tag_merges

_PAIRS = select(tag_merges.c.tag, tag_merges.c.merged_into).order_by(tag_merges.c.at, tag_merges.c.digest)


def pairs(connection: Connection) -> list[tuple[str, str]]:
    """Each merged tag with the one that it was merged into, oldest first."""
    return [(tag, into) for tag, into in connection.execute(_PAIRS)]


def load(connection: Connection) -> Merges:
    return Merges(pairs(connection))


def of_tags(connection: Connection, tags: Iterable[str]) -> Merges:
    """Only the chains of some folded tags."""
    found: dict[str, str] = {}
    while digests := set(map(digest, tags)):
        wanted = _PAIRS.where(in_list(connection, tag_merges.c.digest, digests))
        step = {row.tag: row.merged_into for row in connection.execute(wanted)}
        tags = [fold(into) for tag, into in step.items() if tag not in found]
        found |= step
    return Merges(found.items())


def add(connection: Connection, tags: Iterable[str], into: str, at: float) -> None:
    """Call inside `Database.revise`."""
    rows = [{"digest": digest(fold(tag)), "tag": tag, "merged_into": into, "at": at} for tag in tags]
    upsert(connection, tag_merges, rows)
    changes.log(connection, Change.MERGES)


def remove(connection: Connection, tag: str) -> bool:
    """Whether the folded tag was merged. Call inside `Database.revise`."""
    if removed := connection.execute(delete(tag_merges).filter_by(digest=digest(tag))).rowcount > 0:
        changes.log(connection, Change.MERGES)
    return removed
