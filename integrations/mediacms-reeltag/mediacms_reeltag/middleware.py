"""Adds this app's routes to the site, and its script to the edit page."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from files.models import Media

from mediacms_reeltag import catalogue, signals
from mediacms_reeltag.models import Kind

_URLS = "mediacms_reeltag.urls"


class ReeltagMiddleware:
    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        if request.path_info.startswith("/reeltag/"):
            request.urlconf = _URLS
        response = self._get_response(request)
        if media := getattr(request, "reeltag_media", None):
            if response.status_code == 200:
                _add_script(response, media)
            elif request.method == "POST" and request.user.pk == media.user_id:
                _note_suggestion(media, request.POST.get("suggestion_id", ""))
        return response

    def process_view(self, request: Any, *_: object) -> None:
        """Before the view, which may change the token."""
        if request.resolver_match.url_name == "edit_media":
            token = request.GET.get("m", "").strip()
            request.reeltag_media = Media.objects.filter(friendly_token=token).first()


def _add_script(response: Any, media: Media) -> None:
    script = format_html(
        '<script type="module" async src="{}" data-reeltag-session="{}"></script>',
        reverse("reeltag-script", _URLS),
        reverse("reeltag-session", _URLS, [catalogue.video_id(media)]),
    )
    page, end, rest = response.content.rpartition(b"</body>")
    if end:
        response.content = page + script.encode() + end + rest


def _note_suggestion(media: Media, suggestion_id: str) -> None:
    """reeltag learns from it which suggestions the uploader took."""
    if suggestion_id.isalnum() and len(suggestion_id) <= 256:
        signals.note(Kind.VIDEO, [catalogue.video_id(media)], suggestion_id)
