"""The last step of every reader: fields become a checked record, or a row that says what is wrong."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from app.importers.options import Options
from app.records import Subscription, VideoRecord, explain


@dataclass(frozen=True)
class BadRow:
    """Something that was left out. The rest of the source still goes in."""

    where: str
    cause: str


Row = VideoRecord | Subscription | BadRow
NO_USER = "it names no account; say whose it is with --user"


def video(
    where: str, fields: Mapping[str, object], options: Options, folder: Path | None = None
) -> Iterator[Row]:
    """A video whose `media` is named relative to `folder`. Bad media does not cost it its tags."""
    checked = {**fields, "user_id": _owner(fields, options), "tags": fields.get("tags") or [], "media": None}
    if checked["user_id"] is None:
        yield BadRow(where, NO_USER)
        return
    fault = None
    if folder and (name := fields.get("media")):
        try:
            checked["media"] = _media(folder, str(name))
        except (OSError, ValueError, RuntimeError) as error:  # RuntimeError: a loop of symbolic links
            fault = BadRow(where, f"media: {error}; the video goes in without it")
    try:
        yield VideoRecord.model_validate(checked)
    except ValidationError as error:
        fault = BadRow(where, explain(error))
    if fault:
        yield fault


def subscription(where: str, fields: Mapping[str, object], options: Options) -> Row:
    if (owner := _owner(fields, options)) is None:
        return BadRow(where, NO_USER)
    try:
        return Subscription.model_validate({"user_id": owner, "channel_id": fields.get("channel_id")})
    except ValidationError as error:
        return BadRow(where, explain(error))


def _owner(fields: Mapping[str, object], options: Options) -> object:
    named = fields.get("user_id")
    return options.user if named in (None, "") else named


def _media(folder: Path, name: str) -> Path:
    folder = folder.resolve()
    path = (folder / name).resolve()
    if not path.is_file():
        path = (folder / name.replace("\\", "/")).resolve()  # as Windows writes it
    if not path.is_relative_to(folder):
        raise ValueError(f"{name[:200]!r} lies outside {folder}")
    if not path.is_file():
        raise ValueError(f"there is no file {name[:200]!r} in {folder}")
    return path
