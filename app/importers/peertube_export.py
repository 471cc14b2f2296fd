"""The archive that PeerTube gives a user who exports their account, packed or unpacked."""

import hashlib
import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from app.errors import InvalidInput
from app.importers import documents, files, peertube, rows
from app.importers.files import File
from app.importers.instance import MAX_REPLY
from app.importers.options import Options
from app.importers.rows import BadRow, Row, dig
from app.records import LONGEST_CAPTIONS

VIDEOS = "peertube/videos.json"


def read(root: File, options: Options) -> Iterator[Row]:
    account = _document(root / "peertube/account.json", options)
    owner = dig(account, "name")
    for where, video in _listed(root / VIDEOS, "videos", options):
        if isinstance(video, dict):
            yield from _video(where, video, owner, root, options)
        else:
            yield BadRow(where, "it is not a JSON object")
    host = str(dig(account, "url")).partition("//")[2].partition("/")[0]
    for where, follow in _listed(root / "peertube/following.json", "following", options):
        handle = dig(follow, "targetHandle")
        followed = handle.removesuffix(f"@{host}") if isinstance(handle, str) else None
        yield rows.subscription(where, {"user_id": owner, "channel_id": followed}, options)


def _document(file: File, options: Options) -> object:
    with files.refusing(file):
        values = documents.whole_values(file, options) if file.exists() else []
    return values[0][1] if values else None


def _listed(file: File, name: str, options: Options) -> list[tuple[str, object]]:
    entries = dig(_document(file, options), name) if file.exists() else []
    if not isinstance(entries, list):
        raise InvalidInput(f"{file}: it holds no list of {name}. Export the account again.")
    return [(f"{file}, item {number}", entry) for number, entry in enumerate(entries, 1)]


def _packed_captions(file: File) -> str:
    with files.open_text(file, Options(), "replace") as text:
        return text.read(LONGEST_CAPTIONS)


def _video(
    where: str, video: dict[str, object], owner: object, root: File, options: Options
) -> Iterator[Row]:
    numbered = {name: {"id": video.get(name)} for name in ("privacy", "state")}  # as the API gives them
    fields = peertube.fields_of({**video, **numbered, "account": {"name": owner}})
    kinds = ("videoFile", "thumbnail") if isinstance(root, Path) else ("thumbnail",)
    named = (dig(video, "archiveFiles", kind) for kind in kinds)
    names = (posixpath.normpath(f"peertube/{name}") for name in named if name)
    name = next((name for name in names if (root / name).is_file()), None)
    tracks = dig(video, "archiveFiles", "captions")
    if isinstance(tracks, dict) and tracks:
        track = tracks.get(str(video.get("language"))) or next(iter(tracks.values()))
        if (file := root / (inner := posixpath.normpath(f"peertube/{track}"))).is_file():
            fields["captions"] = inner if isinstance(file, Path) else _packed_captions(file)
    if isinstance(root, Path):
        yield from rows.video(where, fields | {"media": name}, options, root)
        return
    if name and options.downloads:
        with (root / name).open("rb") as stream:
            picture = stream.read(MAX_REPLY)
        kept = options.downloads / f"{hashlib.sha256(picture).hexdigest()}.jpg"
        files.store(kept, picture)
        os.utime(kept, (0, 0))  # a repeated import knows media that it has read by size and time
        fields["media"] = kept.name
    yield from rows.video(where, fields, options, options.downloads)
