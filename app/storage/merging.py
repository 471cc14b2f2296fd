"""What a write may change of a stored video. Hiding always applies; showing again must be newer."""

from enum import StrEnum
from math import floor
from typing import Any, NamedTuple

from app.corpus.video import Audience
from app.records import VideoRecord
from app.storage.erasures import NEVER
from app.storage.keys import digest
from app.storage.videos import StoredVideo

MOST_AHEAD_SECONDS = 86_400
"""A wrong time zone explains less. An `updated_at` that is further ahead says nothing of a write's age."""
_MOST_MARKS = 64
_VISIBILITY_MARK = "!"


class WriteStatus(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    IGNORED = "ignored"
    """The stored state, or its deletion, may be newer."""
    INCOMPLETE = "incomplete"
    """A new video has no `user_id`."""


class Bulk(NamedTuple):
    """An import."""

    began: float
    visibility: str | None = None
    """For rows that state none. It opens no video that is hidden."""


def merge(
    record: VideoRecord, stored: StoredVideo | None, erased_at: float, now: float, bulk: Bulk | None
) -> tuple[WriteStatus, StoredVideo | None]:
    """The outcome, and the video as it is to be kept. `erased_at` is of the video or its user."""
    given = {name: value for name, value in record.__dict__.items() if value is not None}
    given = {name: given[name] for name in given.keys() - {"id", "media", "updated_at"}}
    if record.published_at:
        given["published_at"] = record.published_at.timestamp()
    if bulk and bulk.visibility and not _opens(stored, bulk.visibility):
        given.setdefault("visibility", bulk.visibility)
    stated = record.updated_at.timestamp() if record.updated_at else None
    dated = stated if stated is not None and stated < now + MOST_AHEAD_SECONDS else None
    is_live = not bulk and stated is None
    # The write was made between these two times. A date in whole seconds stands for all of its second.
    if dated is not None:
        earliest, latest = dated, dated + 0.999_999 * (dated == floor(dated))
    else:
        earliest, latest = NEVER, bulk.began if bulk else now
    is_erased = not is_live and erased_at > earliest
    if stored is None and is_erased:
        return WriteStatus.IGNORED, None

    old = stored or StoredVideo(record.id, "", [], now, imported="")
    if bulk:
        old, given = _without_repeats(old, given, dated)
    allowed, last = given, old.updated_at
    if is_erased or (last is not None and latest < last and not is_live):
        allowed = {"visibility": given["visibility"]} if _hides(given.get("visibility")) else {}
    elif last is not None and earliest <= last and not is_live and _opens(old, given.get("visibility")):
        allowed = {name: value for name, value in given.items() if name != "visibility"}
    new = _with_fields(old, allowed, now)
    if dated is not None and not is_erased:
        new = new._replace(updated_at=dated if last is None else max(dated, last))
    if not new.user_id:
        return WriteStatus.INCOMPLETE, None
    unchanged = WriteStatus.UNCHANGED if allowed is given or (bulk and not given) else WriteStatus.IGNORED
    outcome = WriteStatus.CREATED if not stored else unchanged if new == old else WriteStatus.UPDATED
    if not bulk and dated is None and (new != old or _hides(allowed.get("visibility"))):
        new = new._replace(updated_at=max(now, last or now))
    return outcome, new


def _hides(visibility: str | None) -> bool:
    return Audience.of(visibility) == Audience.OWNER


def _opens(stored: StoredVideo | None, visibility: str | None) -> bool:
    return stored is not None and _hides(stored.visibility) and Audience.of(visibility) == Audience.PUBLIC


def _with_fields(video: StoredVideo, fields: dict[str, Any], now: float) -> StoredVideo:
    """A video with a `published_at` in the future takes its place among the uploads when it arrives."""
    if (stated := fields.get("published_at")) is not None:
        ahead = stated > now or stated == video.scheduled_at
        counted = video.published_at if ahead else stated
        fields = fields | {"published_at": counted, "scheduled_at": stated if ahead else None}
    return video._replace(**fields)


def _without_repeats(
    video: StoredVideo, given: dict[str, Any], dated: float | None
) -> tuple[StoredVideo, dict[str, Any]]:
    """Note a row's values, and leave out those that an import has given before.

    Of visibility only the last value is noted, so that a file can hide a video a second time.
    """
    marks = {
        name: _VISIBILITY_MARK * (name == "visibility") + digest(repr((name, value, dated)))[:10]
        for name, value in sorted(given.items())
    }
    seen = (video.imported or "").split()
    if video.updated_at is not None:  # else only undated rows have written it, and the last of them holds
        if video.imported is None and dated is None:  # its imports are unknown, so this may be a repeat
            seen = [mark for name, mark in marks.items() if name != "visibility"]
        given = {name: value for name, value in given.items() if marks[name] not in seen}
    replaced = [mark for mark in seen if "visibility" in marks and mark.startswith(_VISIBILITY_MARK)]
    kept = [mark for mark in seen if mark not in (*replaced, *marks.values())]
    return video._replace(imported=" ".join([*kept, *marks.values()][-_MOST_MARKS:])), given
