"""Suggestions: starting one, ranking it, and changing it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from app.corpus.view import View
from app.errors import InvalidInput, NotFound
from app.fusion.methods import METHODS
from app.fusion.policy import Suggested, shown
from app.gallery.sighting import Sighting
from app.records import SuggestionChange, SuggestionRequest
from app.service.mirror import Mirror
from app.service.site import Site, new_id
from app.signals.query import Form, Query
from app.storage import jobs, reels, suggestions, users, videos
from app.storage.jobs import Job, Queue
from app.storage.suggestions import StoredSuggestion
from app.tags import fold

_MOST_SHOWN = 500


class Suggestion(NamedTuple):
    id: str
    tags: list[Suggested]
    degraded: Sequence[str]
    running: bool = False


class Media(NamedTuple):
    """Files in the store of uploads."""

    field: str
    keys: Sequence[str]
    bytes: int


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise InvalidInput(f"There is no such method. Choose one of: {', '.join(METHODS)}.")


def rank(mirror: Mirror, request: SuggestionRequest, sighting: Sighting) -> list[Suggested]:
    """Against the corpus as it stands now, so that what was deleted or hidden since is in no reply."""
    _check_method(request.method)
    with mirror.site.database.read() as connection:
        dismissed, pinned = users.preferences_of(connection, request.user_id)
    form = Form(
        request.title, request.description, request.filename, request.captions, request.channel, request.tags
    )
    with mirror.current() as knowledge:
        query = Query(View(knowledge.corpus, request.user_id, without=request.video_id), form, sighting)
        policy = replace(
            knowledge.policy,
            limit=request.limit,
            min_score=request.min_score,
            dismissed=frozenset(dismissed),
            pinned=pinned,
        )
        return shown(query, METHODS[request.method](query, knowledge.model), policy)


def _of_stored_video(
    connection: Connection, request: SuggestionRequest
) -> tuple[SuggestionRequest, str | None]:
    """The request with the video's text wherever it has none of its own, and the video's reel."""
    video = videos.find(connection, [request.video_id or ""]).get(request.video_id or "")
    if video is None or video.user_id != request.user_id:
        raise NotFound("This user has no video with that video_id. Store it with PUT /videos/{id} first.")
    stored = {"title": video.title, "description": video.description, "channel": video.channel}
    return request.model_copy(
        update={k: v for k, v in stored.items() if v and not getattr(request, k)}
    ), video.reel_id


def start(mirror: Mirror, request: SuggestionRequest, media: Media | None) -> Suggestion:
    """Without pictures to look at, the suggestion is complete at once."""
    _check_method(request.method)
    site, suggestion_id, reel_id, workers = mirror.site, new_id(), None, 0
    if media or request.video_id:
        with site.database.read() as connection:
            workers = jobs.live_workers(connection)
            if request.video_id:
                request, reel_id = _of_stored_video(connection, request)
    field = media.field if media else "video_id"
    pictured = bool(media or reel_id)
    running = pictured and workers > 0
    degraded = [field] if pictured and not running else []
    tags = [] if running else rank(mirror, request, Sighting())
    stored = StoredSuggestion(suggestion_id, request, running, degraded, [fold(entry.tag) for entry in tags])
    with site.database.write() as connection:
        suggestions.create(connection, stored._replace(reel_id=suggestion_id if media else reel_id))
        if media:
            reels.create(connection, suggestion_id, request.user_id)
        if pictured:  # even with no worker now: a confirmed video gets its keyframes later
            keys, size = (list(media.keys), media.bytes) if media else ([], 0)
            payload = {"reel": suggestion_id if media else reel_id, "uploads": keys, "field": field}
            jobs.enqueue(
                connection,
                Job(suggestion_id, Queue.UPLOADS, "look", payload, bytes=size, user_id=request.user_id),
            )
    if pictured:
        site.ring(Queue.UPLOADS)
    return Suggestion(suggestion_id, tags, degraded, running)


def is_running(site: Site, suggestion_id: str) -> bool:
    with site.database.read() as connection:
        return suggestions.is_running(connection, suggestion_id)


def _find(connection: Connection, suggestion_id: str, user_id: str | None) -> StoredSuggestion:
    stored = suggestions.find(connection, suggestion_id)
    if stored is None or user_id not in (None, stored.request.user_id):
        raise NotFound("There is no such suggestion. They last seven days; POST /suggest makes a new one.")
    return stored


def result(
    mirror: Mirror, suggestion_id: str, user_id: str | None, change: SuggestionChange | None = None
) -> Suggestion:
    """Rank a stored suggestion, with any change. `user_id`, if given, must be its owner."""
    database = mirror.site.database
    with database.read() as connection:
        stored = _find(connection, suggestion_id, user_id)
    if stored.error:
        raise stored.error
    request = stored.request.model_copy(update=change.model_dump(exclude_unset=True) if change else {})
    tags = rank(mirror, request, stored.sighting)
    seen = list(dict.fromkeys([*stored.shown, *(fold(entry.tag) for entry in tags)]))[-_MOST_SHOWN:]
    if request != stored.request or seen != stored.shown:
        with database.write() as connection:
            changed = {"request": request.model_dump(exclude_defaults=True)} if change else {}
            suggestions.change(connection, suggestion_id, shown=seen, **changed)
    return Suggestion(suggestion_id, tags, stored.degraded, stored.running)


def keyframe(site: Site, suggestion_id: str, user_id: str | None, position: int) -> bytes:
    with site.database.read() as connection:
        stored = _find(connection, suggestion_id, user_id)
        return reels.jpeg(connection, stored.reel_id, position)
