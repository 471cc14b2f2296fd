"""Notes what changes in MediaCMS. Nothing here calls reeltag, and no fault here reaches the user."""

import logging
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_delete
from files.models import Media, Subtitle, Tag

from mediacms_reeltag import catalogue, outbox, tasks
from mediacms_reeltag.models import Kind

log = logging.getLogger(__name__)
_SETTLING_SECONDS = 1  # one edit saves a video several times


def note(kind: Kind, keys: Iterable[str], suggestion_id: str = "") -> None:
    try:
        with transaction.atomic():
            outbox.add(kind, keys, suggestion_id)
    except DatabaseError:
        log.exception("A change was not noted for reeltag. Run `manage.py migrate`, then `reeltag_sync`.")
    else:
        transaction.on_commit(_send_soon, robust=True)


def _send_soon() -> None:
    tasks.send_changes.apply_async(countdown=_SETTLING_SECONDS, expires=tasks.EVERY_SECONDS, retry=False)


def _note_media(media: Iterable[Media]) -> None:
    note(Kind.VIDEO, map(catalogue.video_id, media))


def _media_changed(instance: Media, **_: object) -> None:
    _note_media([instance])


def _captions_changed(instance: Subtitle, **_: object) -> None:
    _note_media(Media.objects.filter(pk=instance.media_id))


def _tags_changed(instance: Media | Tag, action: str, reverse: bool, pk_set: Any, **_: object) -> None:
    if not reverse and action.startswith("post_"):
        _note_media([instance])
    elif reverse and action == "pre_clear":
        _tag_changed(instance)
    elif reverse and action in ("post_add", "post_remove"):
        _note_media(Media.objects.filter(pk__in=pk_set))


def _tag_changed(instance: Tag, update_fields: Any = None, created: bool = False, **_: object) -> None:
    """It was renamed, or is about to be deleted. Most saves of a tag only count its media."""
    if not created and "title" in (update_fields or ["title"]):
        _note_media(Media.objects.filter(tags=instance))


def _user_deleted(instance: Any, **_: object) -> None:
    note(Kind.USER, [str(instance.pk)])


def connect() -> None:
    for signal in (post_save, post_delete):
        signal.connect(_media_changed, Media)
        signal.connect(_captions_changed, Subtitle)
    m2m_changed.connect(_tags_changed, Media.tags.through)
    post_save.connect(_tag_changed, Tag)
    pre_delete.connect(_tag_changed, Tag)
    post_delete.connect(_user_deleted, settings.AUTH_USER_MODEL)
