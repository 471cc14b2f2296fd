"""The last step of every reader: fields become a checked record, or a row that says what is wrong."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from app.errors import InvalidInput
from app.importers import captions, dates
from app.importers.columns import Layout
from app.importers.options import Options
from app.records import Subscription, VideoRecord, explain


@dataclass(frozen=True)
class BadRow:
    """Something that was left out. The rest of the source still goes in."""

    where: str
    cause: str


Row = VideoRecord | Subscription | BadRow
DATES = ("published_at", "updated_at")
_NO_CAPTIONS = {"true", "false", "yes", "no", "0", "1", "[]", "{}"}
"""A column of that name may only say whether a video has any."""
_NO_USER = "it names no account; say whose it is with --user"


def video(
    where: str, fields: Mapping[str, object], options: Options, folder: Path | None = None
) -> Iterator[Row]:
    """A video whose `media` is named relative to `folder`. Bad media or captions do not cost it its tags."""
    checked = {**fields, "user_id": _owner(fields, options), "media": None}
    if options.columns.get("tags") == "":  # left out on purpose, so stored tags stay
        checked["tags"] = None
    faults = []
    if folder and (name := fields.get("media")):
        try:
            checked["media"] = _file_in(folder, str(name))
        except (OSError, ValueError) as error:
            faults.append(BadRow(where, f"media: {str(error)[:500]}; the video goes in without it"))
    try:
        checked["captions"] = _captions(checked, options, folder)
    except (OSError, ValueError, InvalidInput) as error:
        checked["captions"] = None
        faults.append(
            BadRow(where, f"captions: {str(error)[:500].rstrip('.')}; the video goes in without them")
        )
    try:
        record = _validated(checked, options)
    except ValueError as error:
        yield BadRow(where, explain(error) if isinstance(error, ValidationError) else str(error))
        return
    yield record
    yield from faults


def subscription(where: str, fields: Mapping[str, object], options: Options) -> Row:
    if (owner := _owner(fields, options)) is None:
        return BadRow(where, _NO_USER)
    try:
        return Subscription.model_validate({"user_id": owner, "channel_id": fields.get("channel_id")})
    except ValidationError as error:
        return BadRow(where, explain(error))


def laid_out(
    where: str, fields: dict[str, object], layout: Layout, options: Options, folder: Path | None
) -> Iterator[Row]:
    """A table's row or a plain JSON object: a video or a subscription, as its layout says."""
    # pandas writes a gap as NaN, and the whole numbers of a column that has one as 12.0.
    fields = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in fields.items()
        if value == value
    }
    if "id" not in layout.fields and "channel_id" in layout.fields:
        yield subscription(where, fields, options)
        return
    channel = fields.get("channel_id") or fields.get("channel")
    if "user_id" in layout.fields:
        fields["channel"] = fields.get("channel") or channel
    else:
        fields |= owned_by_channel(channel, options)
    yield from video(where, fields, options, folder)


def owned_by_channel(channel: object, options: Options) -> dict[str, object]:
    """Where a source knows channels but no accounts, each channel is one, unless `--user` owns them."""
    return (
        {"user_id": options.user, "channel": channel}
        if options.user
        else {"user_id": channel, "channel": None}
    )


def dig(value: object, *keys: str) -> object:
    """A value within nested JSON objects, or `None`."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _owner(fields: Mapping[str, object], options: Options) -> object:
    named = fields.get("user_id")
    return options.user if named in (None, "") else named


def _validated(fields: dict[str, object], options: Options) -> VideoRecord:
    if fields["user_id"] is None:
        raise ValueError(_NO_USER)
    for field in DATES:
        if (value := fields.get(field)) is None:
            continue
        written = str(value).strip()
        try:
            fields[field] = dates.parse(written, options.date_order) if written else None
        except ValueError as error:
            raise ValueError(f"{field}: {error}") from error
    return VideoRecord.model_validate(fields)


def _captions(fields: Mapping[str, object], options: Options, folder: Path | None) -> str | None:
    """The row's own text, or that of the file which it names, or that of a file beside its media."""
    given, media = fields.get("captions"), fields.get("media")
    if options.columns.get("captions") == "":
        return None
    if not isinstance(given, str) or (len(given) < 6 and given.lower() in _NO_CAPTIONS):
        found = captions.beside(media, str(fields.get("title") or "")) if isinstance(media, Path) else None
        if found is None:
            return None
        given = str(found)
    return (
        captions.read(_file_in(folder, given), options) if folder and captions.is_file_name(given) else given
    )


def _file_in(folder: Path, name: str) -> Path:
    # Paths stay strings here: with pathlib, this check takes most of a row's time.
    root = os.path.realpath(folder).rstrip(os.sep) + os.sep
    for spelling in (name, name.replace("\\", "/")):  # the second as Windows writes it
        try:
            path = os.path.realpath(os.path.join(root, spelling), strict=True)  # noqa: PTH118
        except FileNotFoundError:
            continue
        if not path.startswith(root):
            raise ValueError(f"{name!r} lies outside {root}")
        if os.path.isfile(path):  # noqa: PTH113
            return Path(path)
    raise ValueError(f"there is no file {name!r} in {root}")
