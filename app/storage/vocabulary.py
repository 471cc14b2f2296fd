"""The operator's vocabulary, and the vectors of its terms."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, select, update

from app.errors import TooLarge
from app.runtime.arrays import Floats, packed, unpacked
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.schema import tag_lists, term_vectors
from app.vocabulary.term_records import MOST_TERMS, TermRecord

_CLOSED, _ADDED = "closed-vocabulary", "added-vocabulary"
"""The terms are the list of one of these names."""
_ITS_ROWS = tag_lists.c.name.in_([_CLOSED, _ADDED])
_RECORDS = TypeAdapter(list[TermRecord])


class StoredVocabulary(NamedTuple):
    terms: Sequence[TermRecord] = ()
    closed: bool = False
    """Whether no other tags are offered, as long as there are terms."""


def load(connection: Connection) -> StoredVocabulary:
    row = connection.execute(select(tag_lists).where(_ITS_ROWS)).first()
    if row is None:
        return StoredVocabulary()
    return StoredVocabulary(_RECORDS.validate_python(row.tags), row.name == _CLOSED)


def exists(connection: Connection) -> bool:
    return connection.scalar(select(tag_lists.c.name).where(_ITS_ROWS)) is not None


def replace(connection: Connection, vocabulary: StoredVocabulary) -> None:
    """Call inside `Database.revise`."""
    if len(vocabulary.terms) > MOST_TERMS:
        raise TooLarge(f"A vocabulary can hold {MOST_TERMS:,} terms. Remove some first.")
    connection.execute(delete(tag_lists).where(_ITS_ROWS))
    if (terms := [term.stored() for term in vocabulary.terms]) or vocabulary.closed:
        upsert(connection, tag_lists, [{"name": _CLOSED if vocabulary.closed else _ADDED, "tags": terms}])
    connection.execute(update(term_vectors).values(complete_for=None) if terms else delete(term_vectors))
    changes.log(connection, Change.VOCABULARY)


def vectors(connection: Connection, model: str) -> dict[str, Floats]:
    """By the text that the model was given."""
    row = connection.execute(select(term_vectors).filter_by(model=model)).first()
    if row is None or not row.texts:
        return {}
    return dict(zip(row.texts, unpacked(row.data).reshape(len(row.texts), -1), strict=True))


def complete_for(connection: Connection) -> dict[str, str | None]:
    return {
        row.model: row.complete_for
        for row in connection.execute(select(*term_vectors.c["model", "complete_for"]))
    }


def put_vectors(connection: Connection, model: str, found: Mapping[str, Floats], mark: str | None) -> None:
    """Call inside `Database.revise`."""
    data = packed(np.array(list(found.values()), np.float32))
    upsert(
        connection, term_vectors, [{"model": model, "texts": list(found), "data": data, "complete_for": mark}]
    )
    changes.log(connection, Change.VOCABULARY)
