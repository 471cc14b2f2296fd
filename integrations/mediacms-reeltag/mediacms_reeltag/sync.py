"""Keeps reeltag and MediaCMS in step."""

import logging
from collections.abc import Iterator
from functools import partial

from django.utils import timezone
from files.models import Media
from reeltag_client import Client, NotFound, Refused

from mediacms_reeltag import catalogue, outbox
from mediacms_reeltag.models import Change, Kind, SentVideo

log = logging.getLogger(__name__)


def send_video(reeltag: Client, video_id: str, suggestion_id: str = "") -> None:
    """Tell reeltag the video's present state, or that it is gone."""
    read_at = timezone.now()  # if another worker reads a later state, reeltag keeps that one
    if (media := catalogue.find(video_id)) is None:
        reeltag.delete_video(video_id)
        SentVideo.objects.filter(video_id=video_id).delete()
        return
    fields = catalogue.fields(media)
    fields["updated_at"] = read_at
    sent, _ = SentVideo.objects.get_or_create(video_id=video_id)
    fields["suggestion_id"] = suggestion_id or None
    try:
        status = reeltag.put_video(video_id, **fields).status
    except Refused as error:
        if not suggestion_id or error.status != 422:
            raise
        send_video(reeltag, video_id)  # the id came from a browser, and must not hold up the edit
        return
    if status == "ignored":
        return
    if status == "created":  # also when reeltag has started afresh
        sent.file_version = ""
        sent.save()
    if catalogue.file_version(media) not in ("", sent.file_version) and not is_file_waiting(video_id):
        outbox.add(Kind.FILE, [video_id])


def is_file_waiting(video_id: str) -> bool:
    return Change.objects.filter(kind=Kind.FILE, key=video_id).exists()


def _send_change(reeltag: Client, change: Change) -> None:
    if change.kind == Kind.USER:
        reeltag.delete_user(change.key)
    else:
        send_video(reeltag, change.key, change.suggestion_id)


def _send_file(reeltag: Client, change: Change) -> None:
    if (media := catalogue.find(change.key)) is None or not (version := catalogue.file_version(media)):
        return
    try:
        reeltag.put_media(change.key, media.media_file.path)
    except NotFound:
        outbox.add(Kind.VIDEO, [change.key])
        return
    except Refused as error:
        if error.status not in (413, 422):
            raise
        log.warning("reeltag does without the file of %s: %s", change.key, error)
    SentVideo.objects.filter(video_id=change.key).update(file_version=version)
    if catalogue.file_version(media) != version:  # it was trimmed meanwhile
        outbox.add(Kind.FILE, [change.key])


def send_next_change(reeltag: Client) -> bool:
    return outbox.send_next([Kind.VIDEO, Kind.USER], partial(_send_change, reeltag))


def send_next_file(reeltag: Client) -> bool:
    """Files go apart from changes, so that hiding a video never waits for a large one."""
    return outbox.send_next([Kind.FILE], partial(_send_file, reeltag))


def note_everything() -> None:
    """All media, and whatever reeltag was told of that has gone while this app was switched off."""
    present = [uid.hex for uid in Media.objects.order_by("pk").values_list("uid", flat=True)]
    gone = set(SentVideo.objects.values_list("video_id", flat=True)).difference(present)
    outbox.add(Kind.VIDEO, [*present, *gone])


def apply_accepted_tags(reeltag: Client) -> Iterator[str]:
    """Add the tags that were accepted on reeltag's review page. Yields each video's id when it has them."""
    after: str | None = ""
    while after is not None:
        page = reeltag.accepted_tags(after=after)
        for accepted in page.videos:
            if media := catalogue.find(accepted.id):
                reeltag.confirm_delivery(accepted, refused=catalogue.add_tags(media, accepted.tags))
                yield accepted.id
        after = page.next
