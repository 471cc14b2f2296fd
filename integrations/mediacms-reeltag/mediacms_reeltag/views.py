"""What the edit page calls. Browsers talk only to MediaCMS, so reeltag needs no public address."""

from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import httpx
from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from files.methods import is_mediacms_editor
from reeltag_client import Client, NotFound, ReeltagError

from mediacms_reeltag import catalogue, service, sync

_TIMEOUT_SECONDS = 5  # MediaCMS serves with four threads, and a stalled reeltag must not hold them
_SENT_ON = "Authorization", "Content-Type", "If-None-Match"
_SENT_BACK = "Content-Type", "ETag", "Cache-Control", "Retry-After"


def _problem(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


def _unavailable() -> HttpResponse:
    return _problem(503, "reeltag does not answer MediaCMS. The log of its Celery workers has the cause.")


@require_GET
def script(_: Any) -> HttpResponse:
    source = files("mediacms_reeltag").joinpath("edit-page.js").read_bytes()
    return HttpResponse(source, content_type="text/javascript")


@require_POST
def session(request: Any, video_id: str) -> HttpResponse:
    """A token, whom it is for, and whether reeltag is still to read the video's file."""
    user, media = request.user, catalogue.find(video_id)
    if not (media and user.is_authenticated):
        return _problem(403, "You may not edit this media.")
    # Suggestions show the owner's tags from private media, which a mere contributor may not see.
    as_owner = user.pk == media.user_id or is_mediacms_editor(user)
    if not (as_owner or user.has_contributor_access_to_media(media)):
        return _problem(403, "You may not edit this media.")
    user_id = str(media.user_id if as_owner else user.pk)
    try:
        with service.connect(_TIMEOUT_SECONDS) as reeltag:
            reading = as_owner and _is_being_read(reeltag, video_id)
            token = reeltag.token(user_id)
    except ReeltagError:
        return _unavailable()
    stored = video_id if as_owner else None
    return JsonResponse({"token": token, "user": user_id, "video": stored, "reading": reading})


def _is_being_read(reeltag: Client, video_id: str) -> bool:
    waiting = sync.is_file_waiting(video_id)  # asked first, since the file may arrive in between
    try:
        return reeltag.get_video(video_id).media == "pending" or waiting
    except NotFound:  # the page is ahead of the workers
        sync.send_video(reeltag, video_id)
        return sync.is_file_waiting(video_id)


@cache
def _connection(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=_TIMEOUT_SECONDS)


@csrf_exempt  # it acts on the bearer token, and not on a cookie
def relay(request: Any, path: str) -> HttpResponse:
    """The query is left behind, so that no `wait` holds a thread. The API key is never added."""
    if not request.user.is_authenticated:
        return _problem(403, "Sign in first.")
    headers = {name.encode(): request.headers[name].encode() for name in _SENT_ON if name in request.headers}
    try:
        reply = _connection(settings.REELTAG_URL).request(
            request.method, path, content=request.body, headers=headers
        )
    except httpx.RequestError:
        return _unavailable()
    kept = {name: reply.headers[name] for name in _SENT_BACK if name in reply.headers}
    return HttpResponse(reply.content, status=reply.status_code, headers=kept)


@csrf_exempt
@require_http_methods(["GET", "PUT", "DELETE"])
def relay_dismissal(request: Any, user_id: str, tag: str = "") -> HttpResponse:
    """Without a tag, it is the list of dismissed tags."""
    if user_id != str(request.user.pk):
        return _problem(403, "Only the owner of the media can dismiss a tag for good.")
    escaped = quote(tag, safe="").replace(".", "%2E")
    return relay(request, f"users/{user_id}/dismissed/{escaped}".removesuffix("/"))
