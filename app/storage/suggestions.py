"""Suggestions, kept so that they can be ranked again and confirmed. Their tags are not kept."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select, update

from app.errors import ReeltagError
from app.gallery.sighting import Sighting
from app.records import SuggestionRequest
from app.storage.schema import suggestions
from app.tags import fold

KEPT_SECONDS = 7 * 86_400
_MOST_SHOWN = 500
_SIGHTING = TypeAdapter(Sighting)
_BY_ID = suggestions.c.id == bindparam("wanted")
# Built once: for a request at a form, building a statement takes longer than running it.
_INSERT, _FIND, _CHANGE = (
    insert(suggestions),
    select(suggestions).where(_BY_ID),
    update(suggestions).where(_BY_ID),
)
_LOCK = select(suggestions.c.request, suggestions.c.shown).where(_BY_ID).with_for_update()
_RUNNING = select(suggestions.c.id).where(suggestions.c.id.in_(bindparam("wanted")), suggestions.c.running)


class StoredSuggestion(NamedTuple):
    id: str
    request: SuggestionRequest
    running: bool = False
    degraded: Sequence[str] = ()
    shown: Sequence[str] = ()
    """Every tag, folded, that the uploader has been shown."""
    reel_id: str | None = None
    sighting: Sighting = Sighting()
    error: ReeltagError | None = None


def _taken_earlier(connection: Connection, request: SuggestionRequest) -> list[str]:
    """A form starts anew when it gets a file. Tags taken from its last suggestion still count as shown."""
    if not request.tags:
        return []
    theirs = select(suggestions.c.shown).where(suggestions.c.user_id == request.user_id)
    shown = connection.scalar(theirs.order_by(suggestions.c.created_at.desc()).limit(1)) or []
    return [tag for tag in map(fold, request.tags) if tag in shown]


def create(connection: Connection, suggestion: StoredSuggestion) -> None:
    request = suggestion.request
    row = {
        "id": suggestion.id,
        "user_id": request.user_id,
        "created_at": time.time(),
        "request": request.model_dump(exclude_defaults=True),
        "running": suggestion.running,
        "degraded": list(suggestion.degraded),
        "shown": [*_taken_earlier(connection, request), *suggestion.shown],
        "video_id": request.video_id,
        "reel_id": suggestion.reel_id,
    }
    connection.execute(_INSERT, row)


def find(connection: Connection, suggestion_id: str) -> StoredSuggestion | None:
    row = connection.execute(_FIND, {"wanted": suggestion_id}).first()
    if row is None or row.created_at < time.time() - KEPT_SECONDS:
        return None
    return _stored(row)


def page(connection: Connection, after: str, size: int) -> list[StoredSuggestion]:
    query = select(suggestions).where(suggestions.c.id > after).order_by(suggestions.c.id).limit(size)
    return list(map(_stored, connection.execute(query)))


def _stored(row: Row[Any]) -> StoredSuggestion:
    return StoredSuggestion(
        row.id,
        SuggestionRequest.model_validate(row.request | {"video_id": row.video_id}),
        row.running,
        row.degraded,
        row.shown,
        row.reel_id,
        _SIGHTING.validate_json(row.sighting) if row.sighting else Sighting(),
        ReeltagError.restored(**row.error) if row.error else None,
    )


def running_among(connection: Connection, suggestion_ids: Sequence[str]) -> set[str]:
    return set(connection.scalars(_RUNNING, {"wanted": suggestion_ids}))


def change(connection: Connection, suggestion_id: str, **columns: Any) -> None:
    connection.execute(_CHANGE, {"wanted": suggestion_id, **columns})


def amend(connection: Connection, suggestion_id: str, fields: dict[str, Any], shown: Sequence[str]) -> None:
    """Merge into the row as it is now, so that two changes at once keep each other's fields."""
    if row := connection.execute(_LOCK, {"wanted": suggestion_id}).first():
        seen = list(dict.fromkeys([*row.shown, *shown]))[-_MOST_SHOWN:]
        change(connection, suggestion_id, request=row.request | fields, shown=seen)


def unshow(connection: Connection, suggestion_id: str, tags: Collection[str]) -> None:
    if row := connection.execute(_LOCK, {"wanted": suggestion_id}).first():
        change(connection, suggestion_id, shown=[tag for tag in row.shown if tag not in tags])


def finish(connection: Connection, suggestion_id: str, sighting: Sighting, degraded: Sequence[str]) -> None:
    change(
        connection,
        suggestion_id,
        running=False,
        degraded=list(degraded),
        sighting=_SIGHTING.dump_json(sighting),
    )


def fail(connection: Connection, suggestion_id: str, error: ReeltagError) -> None:
    problem = {"status": error.status, "title": error.title, "detail": str(error)}
    change(connection, suggestion_id, running=False, error=problem)


def of_user(connection: Connection, user_id: str) -> list[dict[str, Any]]:
    query = select(*suggestions.c["id", "created_at", "request", "shown", "video_id", "reel_id"])
    return [row._asdict() for row in connection.execute(query.where(suggestions.c.user_id == user_id))]


def prune(connection: Connection, most: int) -> list[str | None]:
    """Delete some that have expired, and return the reel of each."""
    expired = select(suggestions.c.id).where(suggestions.c.created_at < time.time() - KEPT_SECONDS)
    return remove(connection, suggestions.c.id.in_(expired.limit(most)))


def remove(connection: Connection, which: ColumnElement[bool]) -> list[str | None]:
    """Returns the reel of each, for `reels.drop_unused`."""
    return list(connection.scalars(delete(suggestions).where(which).returning(suggestions.c.reel_id)))
