"""Suggestions: starting one, ranking it, and changing it."""

import logging
import time
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from app.cache.corpus import CorpusCache
from app.cache.text import missing_models, text_setup
from app.cache.visual import VisualCache
from app.corpus.view import View
from app.errors import Conflict, InvalidInput, NotFound
from app.extractors import registry
from app.extractors.results import Results
from app.extractors.screen_text import ScreenText
from app.fusion.methods import METHODS
from app.fusion.policy import Suggested, shown
from app.index.matches import VisualMatches
from app.language.tags import fold
from app.records import SuggestionChange, SuggestionRequest
from app.service import categories, pending, uploads
from app.service.uploads import Media
from app.signals.form_text import analyse_ahead
from app.signals.query import Query
from app.storage import assets, erasures, extractions, jobs, suggestions, users, videos, writing
from app.storage.assets import MediaFeatures
from app.storage.jobs import Queue
from app.storage.site import Site, new_id
from app.storage.suggestions import StoredSuggestion

log = logging.getLogger(__name__)
_NO_RESULTS = Results()
RUNNING = "video"
"""What is pending until the upload's keyframes have been read."""


class Suggestion(NamedTuple):
    id: str
    tags: list[Suggested]
    degraded: Sequence[str]
    running: bool = False
    categories: Sequence[tuple[str, float]] = ()
    pending: Sequence[str] = ()


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise InvalidInput(f"There is no such method. Choose one of: {', '.join(METHODS)}.")


def rank(
    corpus_cache: CorpusCache,
    request: SuggestionRequest,
    visual: VisualMatches,
    results: Results = _NO_RESULTS,
) -> list[Suggested]:
    """Against the corpus as it stands now, so that what was deleted or hidden since is in no reply."""
    _check_method(request.method)
    with corpus_cache.site.database.read() as connection:
        preferences = users.preferences_of(connection, request.user_id)
    form, text = request.form(), text_setup(corpus_cache.site.settings)
    with corpus_cache.site.meter.timing("text"):
        analyse_ahead(form, results, text)
    with corpus_cache.site.meter.timing("rank"), corpus_cache.current() as cached:
        text = text._replace(own_terms=cached.own_terms, text_model=cached.text_model)
        query = Query(
            View(cached.corpus, request.user_id, without=request.video_id), form, visual, results, text
        )
        dismissed, pinned = preferences.merged(query.view.merges)
        policy = replace(
            cached.policy,
            limit=request.limit,
            min_score=request.min_score,
            dismissed=frozenset(dismissed),
            pinned=pinned,
        )
        return shown(query, METHODS[request.method](query, cached.model), policy)


def _of_stored_video(
    connection: Connection, request: SuggestionRequest
) -> tuple[SuggestionRequest, str | None]:
    """The request with the video's text wherever it has none of its own, and the video's asset."""
    video = videos.find(connection, [request.video_id or ""]).get(request.video_id or "")
    if video is None or video.user_id != request.user_id:
        raise NotFound("This user has no video with that video_id. Store it with PUT /videos/{id} first.")
    stored = {name: getattr(video, name) for name in ("title", "description", "captions", "channel")}
    return request.model_copy(
        update={k: v for k, v in stored.items() if v and not getattr(request, k)}
    ), video.asset_id


def rank_stored(
    corpus_cache: CorpusCache, visual_cache: VisualCache, request: SuggestionRequest
) -> list[Suggested]:
    """The tags of a suggestion for a `video_id`, in a process that matches pictures itself."""
    with corpus_cache.site.database.read() as connection:
        request, asset_id = _of_stored_video(connection, request)
        asset = assets.find(connection, [asset_id]).get(asset_id or "")
        results = extractions.load(connection, asset_id)
        features = asset and MediaFeatures(assets.keyframes_of(connection, asset), results)
    visual = visual_cache.match(features, request.user_id, request.video_id) if features else VisualMatches()
    return rank(corpus_cache, request, visual, results)


def start(corpus_cache: CorpusCache, request: SuggestionRequest, media: Media | None) -> Suggestion:
    """Without pictures to look at, or a worker or room for them, the suggestion is complete at once."""
    _check_method(request.method)
    site, began = corpus_cache.site, media.began if media else time.time()
    stored = StoredSuggestion(new_id(), request)
    if media or request.video_id:
        running = _with_pictures(site, stored, media, began).running
        return (
            Suggestion(stored.id, [], [], running, pending=[RUNNING])
            if running
            else result(corpus_cache, stored.id, None)
        )
    with site.database.read() as connection:
        # An erasure is dated before it commits, so the clock alone would miss one that is under way.
        last_erasure = erasures.times(connection, "user", [request.user_id])[request.user_id]
    tags = rank(corpus_cache, request, VisualMatches())
    with site.database.write() as connection:
        _check_not_erased(connection, request.user_id, last_erasure)
        suggestions.create(connection, stored._replace(shown=[fold(entry.tag) for entry in tags]))
        is_queued = pending.queue_form(site, connection, stored.id)
        has_slow_work = registry.enabled(site.settings, reads_form=True)
        slow = pending.status(connection, stored.id, None) if has_slow_work else pending.Status()
    if is_queued:
        site.notify(Queue.TEXT)
    return Suggestion(stored.id, tags, [*missing_models(site.settings), *slow.degraded], pending=slow.pending)


def _check_not_erased(connection: Connection, user_id: str, began: float) -> None:
    if writing.erased_since(connection, user_id, began):
        raise Conflict("The user was erased during this request, so nothing of it was kept.")


def _with_pictures(
    site: Site, stored: StoredSuggestion, media: Media | None, began: float
) -> StoredSuggestion:
    """Store a suggestion, and queue the reading of its upload or of its stored video."""
    user_id, refusal = stored.request.user_id, None
    upload = media and uploads.shared(site, Queue.UPLOADS, media)
    with site.database.write_alone() as connection:
        _check_not_erased(connection, user_id, began)
        request, asset_id = (
            (stored.request, stored.id) if upload else _of_stored_video(connection, stored.request)
        )
        stored = stored._replace(request=request)
        if asset_id:  # even with no worker now: a confirmed video gets its keyframes later
            pictures = upload or Media("video_id", [], 0, began)
            refusal = uploads.admit(site, connection, Queue.UPLOADS, stored.id, user_id, asset_id, pictures)
            running = not refusal and jobs.live_workers(connection) > 0
            stored = stored._replace(
                running=running,
                degraded=[] if running else [pictures.field],
                asset_id=None if refusal else asset_id,
            )
        if upload and not refusal:
            assets.create(connection, stored.id, user_id)
        suggestions.create(connection, stored)
        pending.queue_form(site, connection, stored.id)
    if refusal:
        log.warning("The suggestion does without its pictures. %s", refusal)
        site.uploads.delete(upload.keys if upload else [])
    elif asset_id:
        site.notify(Queue.UPLOADS)
    return stored


def still_running(site: Site, suggestion_ids: Sequence[str]) -> dict[str, Sequence[str]]:
    with site.database.read() as connection:
        return dict.fromkeys(suggestions.still_running(connection, suggestion_ids), (RUNNING,))


def still_pending(site: Site, suggestion_ids: Sequence[str]) -> dict[str, Sequence[str]]:
    with site.database.read() as connection:
        found = suggestions.assets_of(connection, suggestion_ids)
        return {key: pending.status(connection, key, asset_id).pending for key, asset_id in found.items()}


def _find(connection: Connection, suggestion_id: str, user_id: str | None) -> StoredSuggestion:
    stored = suggestions.find(connection, suggestion_id)
    if stored is None or user_id not in (None, stored.request.user_id):
        raise NotFound(
            "There is no such suggestion. They last up to seven days; POST /suggest makes a new one."
        )
    return stored


def result(
    corpus_cache: CorpusCache, suggestion_id: str, user_id: str | None, change: SuggestionChange | None = None
) -> Suggestion:
    """Rank a stored suggestion, with any change. `user_id`, if given, must be its owner."""
    site = corpus_cache.site
    with site.database.read() as connection:
        stored = _find(connection, suggestion_id, user_id)
        results = extractions.load(connection, stored.asset_id, suggestion_id)
        slow = pending.status(connection, suggestion_id, stored.asset_id)
    if stored.error:
        raise stored.error
    changed = change.model_dump(exclude_unset=True) if change else {}
    tags = rank(corpus_cache, stored.request.model_copy(update=changed), stored.visual, results)
    offered = [fold(entry.tag) for entry in tags]
    if changed or offered != stored.last_list:
        with site.database.write() as connection:
            suggestions.amend(connection, suggestion_id, changed, offered)
            if changed and registry.enabled(site.settings, reads_form=True):
                pending.queue_form(site, connection, suggestion_id, pending.TYPING_SECONDS)
                now = pending.status(connection, suggestion_id, stored.asset_id)
                # What arrived during the ranking is not in these tags, so it stays pending.
                arrived = [name for name in slow.pending if name not in (*now.pending, *now.degraded)]
                slow = now._replace(pending=[*arrived, *now.pending])
    placed = list(categories.of_upload(corpus_cache, stored.visual, stored.request.user_id).items())
    return Suggestion(
        suggestion_id,
        tags,
        [*stored.degraded, *missing_models(site.settings), *slow.degraded],
        stored.running,
        placed,
        [RUNNING] if stored.running else slow.pending,
    )


def keyframe(site: Site, suggestion_id: str, user_id: str | None, position: int) -> bytes:
    with site.database.read() as connection:
        stored = _find(connection, suggestion_id, user_id)
        screen = extractions.load(connection, stored.asset_id).get(ScreenText)
        if screen and position in screen.frames:
            return b64decode(screen.frames[position])
        return assets.jpeg(connection, stored.asset_id, position)
