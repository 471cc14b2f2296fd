"""Takes the dot that case folding leaves of `İ` out of folded tags: İstanbul is istanbul."""

import json
import re
import unicodedata
from collections.abc import Callable
from hashlib import blake2b
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_DOT = re.compile("(?<=i)\u0307+")
Row = dict[str, Any]


def upgrade() -> None:
    (metadata := sa.MetaData()).reflect(op.get_bind())
    tables = metadata.tables
    # Videos refer to their category by name, so the old name goes only once they have moved.
    renamed = _add_rekeyed(tables["categories"], "name")
    for table, *names in (
        ("category_videos", "category"),
        ("preferences", "tag"),
        ("tag_vectors", "tag"),
        ("classifiers", "tag"),
        ("pairs", "instance", "category"),
    ):
        _delete(tables[table], _add_rekeyed(tables[table], *names))
    _delete(tables["categories"], renamed)
    for table, name, rewritten in (
        ("videos", "tags", _first_spellings),
        ("categories", "tags", _distinct_keys),
        ("feedback", "shown", _distinct_keys),
        ("feedback", "taken", _distinct_keys),
        ("suggestions", "shown", _distinct_keys),
        ("suggestions", "visual", _visual),
    ):
        _rewrite(tables[table], name, rewritten)
    op.execute(tables["state"].update().values(site_id=uuid4().hex))  # so that no snapshot is read


def _undotted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_undotted, value))
    return _DOT.sub("", value) if isinstance(value, str) else value


def _distinct_keys(tags: Any) -> Any:
    return tags if (keys := _undotted(tags)) == tags else list(dict.fromkeys(keys))


def _first_spellings(tags: Any) -> Any:
    """A video holds each tag once."""
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(_undotted(unicodedata.normalize("NFKC", tag).casefold()), tag)
    return list(spellings.values())


def _visual(stored: Any) -> Any:
    seen = json.loads(stored)
    tags = {part: _undotted(seen[part]) for part in ("site_tags", "recognised", "placed") if part in seen}
    return stored if seen | tags == seen else json.dumps(seen | tags).encode()


def _same_key(table: sa.Table, row: Row) -> list[sa.ColumnElement[bool]]:
    return [column == row[column.name] for column in table.primary_key]


def _add_rekeyed(table: sa.Table, *names: str) -> list[Row]:
    """Copy rows to their new keys, unless those are taken. Returns the old rows."""
    connection = op.get_bind()
    dotted = sa.or_(*(table.c[name].contains("i\u0307") for name in names))
    rows = [dict(row) for row in connection.execute(table.select().where(dotted)).mappings()]
    for row in rows:
        new = row | {name: _undotted(row[name]) for name in names}
        if table.name == "preferences":
            new["digest"] = blake2b(new["tag"].encode(), digest_size=16).hexdigest()
        if not connection.scalar(sa.select(sa.exists().where(*_same_key(table, new)))):
            connection.execute(table.insert().values(new))
    return rows


def _delete(table: sa.Table, rows: list[Row]) -> None:
    for row in rows:
        op.execute(table.delete().where(*_same_key(table, row)))


def _rewrite(table: sa.Table, name: str, rewritten: Callable[[Any], Any]) -> None:
    query = sa.select(*table.primary_key, table.c[name]).where(table.c[name].is_not(None))
    rows = op.get_bind().execute(query.execution_options(yield_per=1_000)).mappings()
    changed = [(dict(row), new) for row in rows if (new := rewritten(row[name])) != row[name]]
    for row, new in changed:
        op.execute(table.update().where(*_same_key(table, row)).values({name: new}))
