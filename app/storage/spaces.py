"""Which encoder the site's vectors belong to, and the text vectors of its tags."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from app.encoders.base import Space
from app.errors import Conflict
from app.extractors.keyframe_vectors import KeyframeVectors
from app.runtime.arrays import Floats, packed, unpacked
from app.runtime.batches import batches
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import insert_into, upsert
from app.storage.keys import fits_index
from app.storage.schema import extractions, spaces, tag_vectors


class StoredSpace(NamedTuple):
    space: Space
    keyframes: int
    """How many the site had when the space was made."""
    codebook: bytes | None = None


def find(connection: Connection, active: bool = True) -> StoredSpace | None:
    """The space that serves, or else the one that is being filled to replace it."""
    row = connection.execute(select(spaces).where(spaces.c.active == active)).first()
    return StoredSpace(Space(row.name, row.dimensions), row.keyframes, row.codebook) if row else None


def active(connection: Connection) -> Space | None:
    stored = find(connection)
    return stored.space if stored else None


def begin(connection: Connection, stored: StoredSpace) -> None:
    """Note the next space, so that an interrupted change of encoder resumes where it stopped."""
    abandoned = ~spaces.c.active, spaces.c.name != stored.space.name
    for name in connection.scalars(select(spaces.c.name).where(*abandoned)).all():
        connection.execute(delete(extractions).filter_by(extractor=KeyframeVectors.name, model=name))
    connection.execute(delete(spaces).where(*abandoned))
    row = {"name": stored.space.name, "dimensions": stored.space.dimensions, "active": False}
    row |= {"keyframes": stored.keyframes, "codebook": stored.codebook}
    counted = {"keyframes": stored.keyframes}  # all else stays, since it may serve by now
    connection.execute(
        insert_into(connection, spaces).on_conflict_do_update(index_elements=["name"], set_=counted), row
    )


def activate(connection: Connection, space: Space) -> None:
    if space.name not in connection.scalars(select(spaces.c.name)).all():
        raise Conflict("Another process is changing the encoder too, and will finish that. Wait for it.")
    connection.execute(delete(spaces).where(spaces.c.name != space.name))
    connection.execute(update(spaces).values(active=True))
    connection.execute(
        delete(extractions).filter_by(extractor=KeyframeVectors.name).where(extractions.c.model != space.name)
    )
    changes.log(connection, Change.SPACE)


def embedded_tags(connection: Connection, space: Space) -> tuple[list[str], Floats]:
    query = select(tag_vectors.c.tag, tag_vectors.c.data).where(tag_vectors.c.space == space.name)
    rows = connection.execute(query.order_by(tag_vectors.c.tag)).all()
    data = b"".join(row.data for row in rows)
    width = len(rows[0].data) // 2 if rows else space.dimensions
    return [row.tag for row in rows], unpacked(data).reshape(-1, width)


def change_embedded_tags(
    connection: Connection, space: Space, added: Mapping[str, Floats], removed: Iterable[str] = ()
) -> None:
    rows = [
        {"space": space.name, "tag": tag, "data": packed(vector)}
        for tag, vector in added.items()
        if fits_index(tag)
    ]
    upsert(connection, tag_vectors, rows)
    for batch in batches(removed):
        connection.execute(delete(tag_vectors).where(tag_vectors.c.tag.in_(batch)))
    changes.log(connection, Change.TAG_VECTORS)
