"""The media of MediaCMS, in reeltag's terms."""

import logging
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from django.db import transaction
from files.helpers import get_alphanumeric_and_spaces
from files.models import Media, Tag
from reeltag_client import VideoFields

log = logging.getLogger(__name__)
# reeltag's limits. It refuses more, and then would not hear that the video was hidden.
_MOST_TAGS, _LONGEST_DESCRIPTION, _LONGEST_CAPTIONS = 500, 100_000, 500_000
_YEARS = range(1801, 2999)


def video_id(media: Media) -> str:
    """Not the token in the media's URL, which its owner may change."""
    return str(media.uid.hex)


def find(video_id: str) -> Media | None:
    try:
        uid = UUID(video_id)
    except ValueError:  # it came into reeltag from elsewhere
        return None
    return Media.objects.filter(uid=uid).first()


def fields(media: Media) -> VideoFields:
    return {
        "user_id": str(media.user_id),
        "title": media.title,
        "description": media.description[:_LONGEST_DESCRIPTION],
        "captions": _captions(media),
        "tags": [tag.title for tag in media.tags.all() if tag.title][:_MOST_TAGS],
        "visibility": media.state if media.is_reviewed else "unreviewed",
        "channel": str(media.channel_id or ""),
        "published_at": media.add_date if media.add_date and media.add_date.year in _YEARS else None,
    }


def _captions(media: Media) -> str:
    """The track that was added first, which is most likely in the spoken language."""
    if (track := media.subtitles.order_by("pk").first()) is None:
        return ""
    try:
        text = Path(track.subtitle_file.path).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        log.warning("reeltag does without a caption file: %s", error)
        return ""
    return text[:_LONGEST_CAPTIONS].replace("\0", "")


def file_version(media: Media) -> str:
    """Changes when the file is replaced or trimmed. It is empty if there is nothing to see or hear."""
    if media.media_type not in ("video", "audio", "image") or not media.media_file:
        return ""
    try:
        status = Path(media.media_file.path).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


@transaction.atomic
def add_tags(media: Media, titles: Sequence[str]) -> list[str]:
    """Returns those that MediaCMS would respell, which are left out."""
    refused = [title for title in titles if get_alphanumeric_and_spaces(title)[:100] != title]
    present = {tag.title.casefold() for tag in media.tags.all()}
    for title in titles:
        if title not in refused and title.casefold() not in present:
            # A new tag gets no owner, since MediaCMS deletes a tag together with its owner.
            tag = Tag.objects.filter(title__iexact=title).first() or Tag.objects.get_or_create(title=title)[0]
            media.tags.add(tag)
            tag.update_tag_media()
    media.update_search_vector()
    return refused
