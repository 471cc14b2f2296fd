"""What yt-dlp writes with `--write-info-json` or `--dump-json`."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from app.importers import captions, rows
from app.importers.options import Options
from app.importers.rows import BadRow, Row

SUFFIX = ".info.json"
VIDEO_SUFFIXES = (
    ".mp4",
    ".mkv",
    ".webm",
    ".mov",
    ".m4v",
    ".flv",
    ".avi",
    ".3gp",
    ".ts",
    ".ogv",
    ".wmv",
    ".mpg",
)
_PICTURE_SUFFIXES = (".jpg", ".webp", ".png", ".jpeg")


def wrote(value: Mapping[str, object]) -> bool:
    return any(name in value for name in ("extractor", "extractor_key", "webpage_url", "_type"))


def records(where: str, info: Mapping[str, object], path: Path, options: Options) -> Iterator[Row]:
    kind = info.get("_type", "video")
    if kind in ("playlist", "multi_video"):  # its videos have files of their own
        return
    if kind != "video":
        yield BadRow(where, "it only links to a video; run yt-dlp without --flat-playlist")
        return
    named = path.with_name(f"{path.name.removesuffix(SUFFIX)}.mp4")  # the video need not be there
    subtitles = captions.beside(named, str(info.get("title") or "")) if path.name.endswith(SUFFIX) else None
    fields = {
        "id": info.get("id"),
        "tags": info.get("tags") or None,  # it also writes [] where it could not read them
        "title": info.get("title"),
        "description": info.get("description"),
        "published_at": info.get("timestamp") or info.get("upload_date"),
        "visibility": info.get("availability"),
        "media": _beside(path),
        "captions": subtitles and subtitles.name,
        **rows.owned_by_channel(
            info.get("channel_id") or info.get("uploader_id") or info.get("uploader"), options
        ),
    }
    yield from rows.video(where, fields, options, path.parent)


def _beside(path: Path) -> str | None:
    """The video of the same name, or else its thumbnail."""
    if not path.name.lower().endswith(SUFFIX):
        return None
    names = (path.name[: -len(SUFFIX)] + suffix for suffix in VIDEO_SUFFIXES + _PICTURE_SUFFIXES)
    return next((name for name in names if os.path.lexists(path.with_name(name))), None)
