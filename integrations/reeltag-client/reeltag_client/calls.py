"""The calls of the API. Each becomes a method of both clients."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Unpack
from urllib.parse import quote

import httpx

from reeltag_client.exchange import Pause, Request, Steps
from reeltag_client.values import (
    Accepted,
    Page,
    Publication,
    SuggestedTag,
    Suggestion,
    SuggestionFields,
    Video,
    VideoFields,
)

File = str | PathLike[str]
_LONGEST_WAIT_SECONDS = 20  # of one request, so that it ends before a proxy's patience does
_POLL_SECONDS = 0.25


def _segment(text: str) -> str:
    """Dots are escaped too, or an id of `..` would name the path above it."""
    if not text:
        raise ValueError("An id cannot be empty.")
    return quote(text, safe="").replace(".", "%2E")


def _plain(fields: Mapping[str, object]) -> dict[str, object]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value is not None
    }


def _send(method: str, path: str, **options: Any) -> Steps[Any]:
    reply: httpx.Response = yield Request(method, path, options)
    return reply.json() if reply.content else None


def _suggestion(reply: httpx.Response) -> Suggestion:
    body = reply.json()
    parts = {
        "tags": [SuggestedTag.of(tag) for tag in body["tags"]],
        "categories": {category["name"]: category["score"] for category in body["categories"]},
        "complete": reply.status_code == 200 and not body.get("pending"),
    }
    return Suggestion.of(body | parts)


def _completed(reply: httpx.Response, wait: float) -> Steps[Suggestion]:
    deadline = time.monotonic() + wait
    while not (suggestion := _suggestion(reply)).complete and (left := deadline - time.monotonic()) > 0:
        yield Pause(min(left, _POLL_SECONDS))
        seconds = round(min(left, _LONGEST_WAIT_SECONDS), 2)
        reply = yield Request("GET", f"suggestions/{_segment(suggestion.id)}", {"params": {"wait": seconds}})
    return suggestion


def suggest(
    user_id: str,
    *,
    video: File | None = None,
    frames: Sequence[File] = (),
    video_id: str | None = None,
    wait: float = 30,
    **fields: Unpack[SuggestionFields],
) -> Steps[Suggestion]:
    """Tags for a file, frames, a stored video or text. Waits up to `wait` seconds to be complete."""
    given = _plain({"user_id": user_id, "video_id": video_id, **fields})
    paths = [("frames", Path(frame)) for frame in frames] + ([("video", Path(video))] if video else [])
    with ExitStack() as stack:
        files = [(name, stack.enter_context(path.open("rb"))) for name, path in paths]
        body = {"data": given, "files": files} if files else {"json": given}
        reply = yield Request("POST", "suggest", body, repeatable=False)
    return (yield from _completed(reply, wait))


def get_suggestion(suggestion_id: str, *, wait: float = 0) -> Steps[Suggestion]:
    """Ranked against the site as it is now, after up to `wait` seconds for what is pending."""
    reply = yield Request("GET", f"suggestions/{_segment(suggestion_id)}", {})
    return (yield from _completed(reply, wait))


def change_suggestion(suggestion_id: str, **fields: Unpack[SuggestionFields]) -> Steps[Suggestion]:
    """Rank again with new text or chosen tags."""
    return _suggestion((yield Request("PATCH", f"suggestions/{_segment(suggestion_id)}", {"json": fields})))


def put_video(video_id: str, **fields: Unpack[VideoFields]) -> Steps[Publication]:
    """Store a video and the tags that its uploader confirmed."""
    return Publication.of((yield from _send("PUT", f"videos/{_segment(video_id)}", json=_plain(fields))))


def put_media(video_id: str, file: File) -> Steps[None]:
    """Hand over a stored video's file, which is read in the background."""
    with Path(file).open("rb") as opened:
        path = f"videos/{_segment(video_id)}/media"
        yield Request("PUT", path, {"files": {"video": opened}}, repeatable=False)


def get_video(video_id: str) -> Steps[Video]:
    return Video.of((yield from _send("GET", f"videos/{_segment(video_id)}")))


def list_videos(*, user_id: str | None = None, after: str = "", limit: int = 100) -> Steps[Page[Video]]:
    query = _plain({"user_id": user_id, "after": after, "limit": limit})
    body = yield from _send("GET", "videos", params=query)
    return Page([Video.of(video) for video in body["videos"]], body["next"])


def delete_video(video_id: str) -> Steps[None]:
    """Erase a video and its influence. It need not be stored."""
    yield from _send("DELETE", f"videos/{_segment(video_id)}")


def token(user_id: str) -> Steps[str]:
    """A short-lived token for one user's browser."""
    return str((yield from _send("POST", "tokens", json={"user_id": user_id}))["token"])


def complete_tags(user_id: str, prefix: str, *, limit: int = 10) -> Steps[list[str]]:
    body = yield from _send("GET", "tags", params={"user_id": user_id, "prefix": prefix, "limit": limit})
    return [entry["tag"] for entry in body["tags"]]


def put_subscriptions(user_id: str, channels: Sequence[str]) -> Steps[None]:
    """Replace the list of accounts that a user follows."""
    yield from _send("PUT", f"users/{_segment(user_id)}/subscriptions", json={"channels": channels})


def export_user(user_id: str) -> Steps[dict[str, Any]]:
    """All that is held on a user."""
    return dict((yield from _send("GET", f"users/{_segment(user_id)}/export")))


def delete_user(user_id: str) -> Steps[None]:
    """Erase a user, their videos and their influence."""
    yield from _send("DELETE", f"users/{_segment(user_id)}")


def accepted_tags(*, after: str = "", limit: int = 100) -> Steps[Page[Accepted]]:
    """Tags that a reviewer has accepted, and that have not been delivered to the platform."""
    body = yield from _send("GET", "catalogue/accepted", params={"after": after, "limit": limit})
    return Page([Accepted.of(video) for video in body["videos"]], body["next"])


def confirm_delivery(accepted: Accepted, *, refused: Sequence[str] = ()) -> Steps[None]:
    """Say that the platform has these tags now, except those that it `refused`."""
    delivery = {"id": accepted.id, "tags": accepted.tags, "refused": refused}
    yield from _send("POST", "catalogue/delivered", json={"videos": [delivery]})
