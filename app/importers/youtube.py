"""Resources of the YouTube Data API, version 3."""

from collections.abc import Iterator, Mapping

from app.importers import rows
from app.importers.options import Options
from app.importers.rows import BadRow, Row, dig


def wrote(value: Mapping[str, object]) -> bool:
    is_error = dig(value, "error", "message") is not None
    return is_error or "snippet" in value or str(value.get("kind")).startswith("youtube#")


def records(where: str, resource: Mapping[str, object], options: Options) -> Iterator[Row]:
    snippet = resource.get("snippet")
    kind = resource.get("kind", "youtube#video")  # a reply narrowed with `fields` may lack it
    if message := dig(resource, "error", "message"):
        yield BadRow(where, f"the API answered with an error: {str(message)[:200]!r}; fetch it again")
    elif kind == "youtube#subscription":
        follower = options.user or dig(snippet, "channelId")
        followed = dig(snippet, "resourceId", "channelId")
        yield rows.subscription(where, {"user_id": follower, "channel_id": followed}, options)
    elif kind != "youtube#video" or not isinstance(snippet, dict) or "resourceId" in snippet:
        yield BadRow(
            where, "this reply holds no tags; save the reply of videos.list with part=snippet,status"
        )
    else:
        fields = {
            "id": resource.get("id"),
            "tags": snippet.get("tags"),
            "title": snippet.get("title"),
            "description": snippet.get("description"),
            "published_at": snippet.get("publishedAt"),
            "visibility": dig(resource, "status", "privacyStatus"),
            **rows.owned_by_channel(snippet.get("channelId"), options),
        }
        yield from rows.video(where, fields, options)
