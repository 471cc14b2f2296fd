"""Suggestions, kept so that they can be ranked again and confirmed. Their tags are not kept."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select, update

from app.errors import ReeltagError
from app.index.matches import VisualMatches
from app.language.tags import fold
from app.records import Form, SuggestionRequest
from app.storage import assets, extractions, jobs, retention, videos
from app.storage.database import in_list
from app.storage.schema import suggestions
from app.storage.videos import StoredVideo

MOST_BYTES = 16 << 20
"""Of one user's suggestions. Past that, the oldest go."""
_BYTES_BESIDE_TEXT = 16 << 10  # so that their number, and with it their keyframes, are bounded too
_TEXTS = ("title", "description", "filename", "captions")
_MOST_SHOWN = 500
_VISUAL = TypeAdapter(VisualMatches)
_BY_ID = suggestions.c.id == bindparam("wanted")
# Built once: for a request at a form, building a statement takes longer than running it.
_INSERT, _FIND, _CHANGE = (
    insert(suggestions),
    select(suggestions).where(_BY_ID),
    update(suggestions).where(_BY_ID),
)
_LOCK = select(*suggestions.c["user_id", "request", "shown"]).where(_BY_ID).with_for_update()
_HELD = select(func.sum(suggestions.c.bytes)).where(suggestions.c.user_id == bindparam("user"))
_RUNNING = select(suggestions.c.id).where(suggestions.c.id.in_(bindparam("wanted")), suggestions.c.running)


class StoredSuggestion(NamedTuple):
    id: str
    request: SuggestionRequest
    running: bool = False
    degraded: Sequence[str] = ()
    shown: Sequence[str] = ()
    """Every tag, folded, that the uploader has been shown."""
    asset_id: str | None = None
    visual: VisualMatches = VisualMatches()
    error: ReeltagError | None = None
    listed: int | None = None
    """How many tags at the end of `shown` were the last list, if that is known."""

    @property
    def last_list(self) -> list[str]:
        return list(self.shown[0 if self.listed is None else max(len(self.shown) - self.listed, 0) :])


def _taken_earlier(connection: Connection, request: SuggestionRequest) -> list[str]:
    """A form starts anew when it gets a file. Tags taken from its last suggestion still count as shown."""
    if not request.tags:
        return []
    theirs = select(suggestions.c.shown).where(suggestions.c.user_id == request.user_id)
    shown = connection.scalar(theirs.order_by(suggestions.c.created_at.desc()).limit(1)) or []
    return [tag for tag in map(fold, request.tags) if tag in shown]


def _sized(request: dict[str, Any], shown: list[str]) -> dict[str, Any]:
    return {"request": request, "shown": shown, "bytes": _BYTES_BESIDE_TEXT + len(to_json([request, shown]))}


def _make_room(connection: Connection, user_id: str, spared: str) -> None:
    if (excess := (connection.scalar(_HELD, {"user": user_id}) or 0) - MOST_BYTES) <= 0:
        return
    others = (
        select(*suggestions.c["id", "bytes"]).filter_by(user_id=user_id).where(suggestions.c.id != spared)
    )
    oldest = others.order_by(suggestions.c.created_at).limit(excess // _BYTES_BESIDE_TEXT + 1)
    going = []
    for row in connection.execute(oldest.with_for_update(skip_locked=True)).all():
        if excess > 0:
            going.append(row.id)
            excess -= row.bytes
    assets.drop_unused(connection, remove(connection, in_list(connection, suggestions.c.id, going)))


def create(connection: Connection, suggestion: StoredSuggestion) -> None:
    request = suggestion.request
    row = {
        "id": suggestion.id,
        "user_id": request.user_id,
        "created_at": time.time(),
        "running": suggestion.running,
        "degraded": list(suggestion.degraded),
        "video_id": request.video_id,
        "listed": len(suggestion.shown),
        "asset_id": suggestion.asset_id,
    }
    shown = [*_taken_earlier(connection, request), *suggestion.shown]
    connection.execute(_INSERT, row | _sized(request.model_dump(exclude_defaults=True), shown))
    _make_room(connection, request.user_id, suggestion.id)


def find(connection: Connection, suggestion_id: str) -> StoredSuggestion | None:
    row = connection.execute(_FIND, {"wanted": suggestion_id}).first()
    if row is None or row.created_at < time.time() - retention.SUGGESTION_SECONDS:
        return None
    return _stored(row)


def assets_of(connection: Connection, suggestion_ids: Sequence[str]) -> dict[str, str | None]:
    query = select(suggestions.c.id, suggestions.c.asset_id).where(suggestions.c.id.in_(suggestion_ids))
    return {row.id: row.asset_id for row in connection.execute(query)}


def of_asset(connection: Connection, asset_id: str) -> Sequence[str]:
    return connection.scalars(select(suggestions.c.id).filter_by(asset_id=asset_id)).all()


def form_of_asset(connection: Connection, asset_id: str) -> Form:
    """The text that goes with an upload: of the form that sent it, or else of its video."""
    holder = find(connection, asset_id)
    return holder.request.form() if holder else videos.form_of_asset(connection, asset_id)


def latest_for(connection: Connection, video_id: str) -> StoredSuggestion | None:
    query = select(suggestions).filter_by(video_id=video_id).order_by(suggestions.c.created_at.desc())
    row = connection.execute(query.limit(1)).first()
    return _stored(row) if row else None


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
        row.asset_id,
        _VISUAL.validate_json(row.visual) if row.visual else VisualMatches(),
        ReeltagError.restored(**row.error) if row.error else None,
        row.listed,
    )


def still_running(connection: Connection, suggestion_ids: Sequence[str]) -> set[str]:
    return set(connection.scalars(_RUNNING, {"wanted": suggestion_ids}))


def change(connection: Connection, suggestion_id: str, **columns: Any) -> None:
    connection.execute(_CHANGE, {"wanted": suggestion_id, **columns})


def amend(connection: Connection, suggestion_id: str, fields: dict[str, Any], shown: Sequence[str]) -> None:
    """Merge into the row as it is now, so that two changes at once keep each other's fields."""
    if row := connection.execute(_LOCK, {"wanted": suggestion_id}).first():
        seen = [*(tag for tag in row.shown if tag not in shown), *shown][-_MOST_SHOWN:]
        change(connection, suggestion_id, listed=len(shown), **_sized(row.request | fields, seen))
        _make_room(connection, row.user_id, suggestion_id)


def unshow(connection: Connection, suggestion_id: str, tags: Collection[str]) -> None:
    if row := connection.execute(_LOCK, {"wanted": suggestion_id}).first():
        change(connection, suggestion_id, shown=[tag for tag in row.shown if tag not in tags])


def finish(
    connection: Connection, suggestion_id: str, visual: VisualMatches, degraded: Sequence[str]
) -> None:
    change(
        connection,
        suggestion_id,
        running=False,
        degraded=list(degraded),
        visual=_VISUAL.dump_json(visual),
    )


def fail(connection: Connection, suggestion_id: str, error: ReeltagError) -> None:
    problem = {"status": error.status, "title": error.title, "detail": str(error)}
    change(connection, suggestion_id, running=False, error=problem)


def of_user(connection: Connection, user_id: str) -> list[dict[str, Any]]:
    query = select(*suggestions.c["id", "created_at", "request", "shown", "video_id", "asset_id"])
    return [row._asdict() for row in connection.execute(query.where(suggestions.c.user_id == user_id))]


def _shares_text(draft: dict[str, Any], final: dict[str, Any]) -> bool:
    """Whether one holds a text of the other, as a title does that was still being typed."""
    for name in _TEXTS:
        short, long = sorted((fold((one.get(name) or "")[:1_000]) for one in (draft, final)), key=len)
        if short and (short == long or (len(short) > 2 and short in long)):
            return True
    return bool(draft.get("tags")) and set(draft["tags"]).issubset(final.get("tags", ()))


def clear_drafts(connection: Connection, video: StoredVideo) -> list[str | None]:
    """Empty the suggestions that a video's form made before its last, which only their text gives away.

    Those with pictures are removed, and their assets returned, unless they may be of a second upload.
    """
    query = select(*suggestions.c["id", "created_at", "request", "video_id", "asset_id"])
    theirs = connection.execute(query.where(suggestions.c.user_id == video.user_id)).all()
    confirmed = [row for row in theirs if row.video_id == video.id]
    finals = [video._asdict(), *(row.request for row in confirmed)]
    last = max((row.created_at for row in confirmed), default=video.published_at)
    held = []
    for row in theirs:
        if row.video_id is None and any(_shares_text(row.request, final) for final in finals):
            if row.asset_id and row.created_at <= last:
                held += remove(connection, suggestions.c.id == row.id)
            else:
                rest = {name: value for name, value in row.request.items() if name not in (*_TEXTS, "tags")}
                change(connection, row.id, **_sized(rest, []))
                extractions.remove(connection, "suggestion", row.id)
                jobs.remove(connection, jobs.OF_SUGGESTION + row.id)
    return held


def prune(connection: Connection, most: int) -> list[str | None]:
    """Delete some that have expired, and return the asset of each."""
    expired = select(suggestions.c.id).where(
        suggestions.c.created_at < time.time() - retention.SUGGESTION_SECONDS
    )
    return remove(connection, suggestions.c.id.in_(connection.scalars(expired.limit(most)).all()))


def remove(connection: Connection, which: ColumnElement[bool]) -> list[str | None]:
    """Returns the asset of each, for `assets.drop_unused`."""
    held = list(connection.scalars(select(suggestions.c.asset_id).where(which)))
    connection.execute(delete(suggestions).where(which))
    return held
