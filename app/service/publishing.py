"""Storing, reading and erasing videos, and erasing users."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.errors import InvalidInput, NotFound
from app.records import VideoRecord
from app.service import intake
from app.service.intake import Media
from app.service.site import Site, new_id
from app.storage import jobs, reels, suggestions, users, videos, writing
from app.storage.jobs import Queue
from app.storage.merging import Outcome
from app.storage.suggestions import StoredSuggestion
from app.storage.videos import StoredVideo
from app.tags import fold

Confirmation = Literal["attached", "pending", "expired", "failed"]
_NO_VIDEO = "There is no video with this id. PUT /videos/{id} stores one."


class Published(NamedTuple):
    outcome: Outcome
    suggestion: Confirmation | None = None


class Described(NamedTuple):
    video: StoredVideo
    keyframes: Sequence[float | None]
    """When each is shown."""
    media: Literal["none", "pending", "ready", "failed"]
    media_error: str | None


def publish(site: Site, record: VideoRecord, suggestion_id: str | None = None) -> Published:
    with site.database.revise() as connection:
        suggestion = suggestions.find(connection, suggestion_id) if suggestion_id else None
        before = videos.find(connection, [record.id]).get(record.id)
        (outcome,) = writing.put(connection, [record])
        if outcome == Outcome.INCOMPLETE:
            raise InvalidInput("A new video needs a user_id.")
        if outcome == Outcome.IGNORED:
            return Published(outcome)
        video = videos.find(connection, [record.id])[record.id]
        used = list(map(fold, video.tags))
        if added := set(used).difference(map(fold, before.tags if before else ())):
            users.unprefer(connection, video.user_id, "dismissed", added)
        if suggestion is None:
            return Published(outcome, "expired" if suggestion_id else None)
        if suggestion.request.user_id != video.user_id:
            raise InvalidInput(
                "That suggestion was made for another user. Send this user's suggestion_id, or none."
            )
        suggestions.change(connection, suggestion.id, video_id=video.id)
        if suggestion.shown:
            taken = [tag for tag in suggestion.shown if tag in used]
            users.record_feedback(connection, video.id, video.user_id, list(suggestion.shown), taken)
        return Published(outcome, _attach(connection, video, suggestion))


def _attach(connection: Connection, video: StoredVideo, suggestion: StoredSuggestion) -> Confirmation:
    found = reels.find(connection, [suggestion.reel_id, video.reel_id, video.next_reel_id])
    if (reel := found.get(suggestion.reel_id or "")) is None:
        return "failed" if set(suggestion.degraded) & {"video", "frames"} else "attached"  # it found no room
    if reel.error:
        return "failed"
    # A confirmation that is sent again must not displace the published file that came after it.
    if all(other.created_at <= reel.created_at for other in found.values() if not other.error):
        reels.attach(connection, video.id, reel.id)
    return "pending" if reel.seconds is None else "attached"


def _find(connection: Connection, video_id: str) -> StoredVideo:
    if video := videos.find(connection, [video_id]).get(video_id):
        return video
    raise NotFound(_NO_VIDEO)


def read_media_later(site: Site, video_id: str, media: Media) -> str:
    """Returns the id of the job."""
    reel_id, media = new_id(), intake.shared(site, Queue.MEDIA, media)
    with _dropping_reels(site) as connection:
        user_id = _find(connection, video_id).user_id
        if refusal := intake.admit(site, connection, Queue.MEDIA, reel_id, user_id, reel_id, media):
            raise refusal
        reels.create(connection, reel_id, user_id)
        reels.attach(connection, video_id, reel_id)
    site.ring(Queue.MEDIA)
    return reel_id


@contextmanager
def _dropping_reels(site: Site) -> Iterator[Connection]:
    """A revision, after which no upload waits for a reel that it has deleted."""
    with site.database.revise() as connection:
        yield connection
        cancelled = jobs.cancel_erased(connection)
    site.uploads.delete(cancelled)


def described(connection: Connection, stored: Sequence[StoredVideo]) -> Iterator[Described]:
    found = reels.find(connection, (reel for video in stored for reel in (video.reel_id, video.next_reel_id)))
    for video in stored:
        reel, coming = found.get(video.reel_id or ""), found.get(video.next_reel_id or "")
        seconds = (reel and reel.seconds) or []
        if coming:
            yield Described(video, seconds, "failed" if coming.error else "pending", coming.error)
        else:
            yield Described(video, seconds, "ready" if reel else "none", None)


def describe(site: Site, video_id: str) -> Described:
    with site.database.read() as connection:
        return next(described(connection, [_find(connection, video_id)]))


def page(site: Site, user_id: str | None, after: str, size: int) -> list[Described]:
    with site.database.read() as connection:
        return list(described(connection, list(videos.page(connection, user_id, after, size))))


def keyframe(site: Site, video_id: str, position: int) -> bytes:
    with site.database.read() as connection:
        return reels.jpeg(connection, _find(connection, video_id).reel_id, position)


def erase(site: Site, video_id: str) -> None:
    """Erasing what is not stored succeeds too, and still holds off an older write."""
    with _dropping_reels(site) as connection:
        writing.erase_videos(connection, [video_id])


def erase_user(site: Site, user_id: str) -> None:
    with _dropping_reels(site) as connection:
        writing.erase_user(connection, user_id)
