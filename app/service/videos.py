"""Storing, reading and erasing videos, and erasing users."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.errors import InvalidInput, NotFound
from app.language.tags import fold
from app.records import VideoRecord
from app.service import uploads
from app.service.uploads import Media
from app.storage import assets, extractions, jobs, merges, suggestions, users, videos, writing
from app.storage.jobs import Queue
from app.storage.merging import WriteStatus
from app.storage.site import Site, new_id
from app.storage.suggestions import StoredSuggestion
from app.storage.videos import StoredVideo

Confirmation = Literal["attached", "pending", "expired", "failed"]
_NO_VIDEO = "There is no video with this id. PUT /videos/{id} stores one."


class Published(NamedTuple):
    outcome: WriteStatus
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
        if outcome == WriteStatus.INCOMPLETE:
            raise InvalidInput("A new video needs a user_id.")
        if outcome == WriteStatus.IGNORED:
            return Published(outcome)
        video = videos.find(connection, [record.id])[record.id]
        used = list(map(fold, video.chosen_tags))
        if added := set(used).difference(map(fold, before.tags if before else ())):
            users.unprefer(connection, video.user_id, "dismissed", added)
        if suggestion is None:
            return Published(outcome, "expired" if suggestion_id else None)
        if suggestion.request.user_id != video.user_id:
            raise InvalidInput(
                "That suggestion was made for another user. Send this user's suggestion_id, or none."
            )
        suggestions.change(connection, suggestion.id, video_id=video.id)
        extractions.put(connection, "video", video.id, extractions.load(connection, suggestion=suggestion.id))
        _record_feedback(connection, video, suggestion, used)
        return Published(outcome, _attach(connection, video, suggestion))


def _record_feedback(
    connection: Connection, video: StoredVideo, suggestion: StoredSuggestion, used: Sequence[str]
) -> None:
    """One list counts: not what passed by during typing, nor what only filled a taken tag's place."""
    preferred = merges.of_tags(connection, [*used, *suggestion.shown]).preferred
    kept = set(map(preferred, used))
    taken = [tag for tag in suggestion.shown if preferred(tag) in kept]
    left = [tag for tag in suggestion.last_list if preferred(tag) not in kept]
    if counted := taken + left[: max(suggestion.request.limit - len(taken), 0)]:
        users.record_feedback(connection, video.id, video.user_id, counted, taken)


def _attach(connection: Connection, video: StoredVideo, suggestion: StoredSuggestion) -> Confirmation:
    found = assets.find(connection, [suggestion.asset_id, video.asset_id, video.next_asset_id])
    if (asset := found.get(suggestion.asset_id or "")) is None:
        return "failed" if set(suggestion.degraded) & {"video", "frames"} else "attached"  # it found no room
    if asset.error:
        return "failed"
    # A confirmation that is sent again must not displace the published file that came after it.
    if all(other.created_at <= asset.created_at for other in found.values() if not other.error):
        assets.attach(connection, video.id, asset.id)
    return "pending" if asset.seconds is None else "attached"


def find(connection: Connection, video_id: str) -> StoredVideo:
    if video := videos.find(connection, [video_id]).get(video_id):
        return video
    raise NotFound(_NO_VIDEO)


def read_media_later(site: Site, video_id: str, media: Media) -> str:
    """Returns the id of the job."""
    asset_id, media = new_id(), uploads.shared(site, Queue.MEDIA, media)
    with _dropping_assets(site) as connection:
        user_id = find(connection, video_id).user_id
        if refusal := uploads.admit(site, connection, Queue.MEDIA, asset_id, user_id, asset_id, media):
            raise refusal
        assets.create(connection, asset_id, user_id)
        assets.attach(connection, video_id, asset_id)
    site.notify(Queue.MEDIA)
    return asset_id


@contextmanager
def _dropping_assets(site: Site) -> Iterator[Connection]:
    """A revision, after which no upload waits for an asset that it has deleted."""
    with site.database.revise() as connection:
        yield connection
        cancelled = jobs.cancel_erased(connection)
    site.uploads.delete(cancelled)


def described(connection: Connection, stored: Sequence[StoredVideo]) -> Iterator[Described]:
    found = assets.find(
        connection, (asset for video in stored for asset in (video.asset_id, video.next_asset_id))
    )
    for video in stored:
        asset, coming = found.get(video.asset_id or ""), found.get(video.next_asset_id or "")
        seconds = (asset and asset.seconds) or []
        if coming:
            yield Described(video, seconds, "failed" if coming.error else "pending", coming.error)
        else:
            yield Described(video, seconds, "ready" if asset else "none", None)


def describe(site: Site, video_id: str) -> Described:
    with site.database.read() as connection:
        return next(described(connection, [find(connection, video_id)]))


def page(site: Site, user_id: str | None, after: str, size: int) -> list[Described]:
    with site.database.read() as connection:
        return list(
            described(connection, list(videos.page(connection, user_id, after, size, captions=False)))
        )


def keyframe(site: Site, video_id: str, position: int) -> bytes:
    with site.database.read() as connection:
        return assets.jpeg(connection, find(connection, video_id).asset_id, position)


def erase(site: Site, video_id: str) -> None:
    """Erasing what is not stored succeeds too, and still holds off an older write."""
    with _dropping_assets(site) as connection:
        writing.erase_videos(connection, [video_id])


def erase_user(site: Site, user_id: str) -> None:
    with _dropping_assets(site) as connection:
        writing.erase_user(connection, user_id)
