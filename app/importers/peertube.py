"""A PeerTube instance's own videos. Its lists omit tags, so each video is fetched in turn."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from app.errors import InvalidInput, Unavailable
from app.importers import files, rows
from app.importers.instance import Instance, Query, Refused
from app.importers.options import Options
from app.importers.rows import BadRow, Row, dig

PAGE = 100  # the most that PeerTube gives
MAX_VIDEOS = 1_000_000
_PUBLIC = 1
_PRIVACY = {_PUBLIC: "public", 2: "unlisted", 3: "private", 4: "internal", 5: "password protected"}
_PUBLISHED, _TO_TRANSCODE = 1, 2  # states
_UNPUBLISHED_AND_BLOCKED = 0b11  # flags of the `include` parameter
_LOCAL: Query = {"isLocal": "true", "nsfw": "both"}
_UUID = re.compile(r"[0-9a-f-]{36}")
_ORIGIN = re.compile(r"^https?://[^/]*")
_BAD_TOKEN = "the token was refused, and may have expired. Give a new one with --token."


def wrote(value: Mapping[str, object]) -> bool:
    return "uuid" in value and isinstance(value.get("account"), dict)


def records(where: str, video: Mapping[str, object], options: Options) -> Iterator[Row]:
    """A saved reply about one video."""
    if "tags" in video:
        yield from rows.video(where, fields_of(video), options)
    else:
        yield BadRow(where, "PeerTube's lists omit tags; import the instance by its URL instead")


def read(address: str, options: Options) -> Iterator[Row]:
    with closing(Instance(address, options.token)) as instance:
        try:
            versions = _catalogue(instance, signed_in=bool(options.token))
        except Refused as error:
            if error.status == 401:
                cause = _BAD_TOKEN if options.token else "it lists videos only to its users. Give --token."
                raise InvalidInput(f"{instance.url}: {cause}") from error
            raise InvalidInput(
                f"{instance.url}: {error}. Give the address of a PeerTube instance."
            ) from error
        except Unavailable as error:
            raise InvalidInput(str(error)) from error
        for uuid, version in versions.items():
            yield from _fetched(instance, uuid, version, options)


def _catalogue(instance: Instance, signed_in: bool) -> dict[str, str]:
    """Every video that the token may see. Only moderators may list by privacy; others get their own."""
    if not signed_in:
        return _listed(instance, "/api/v1/videos", _LOCAL)
    for privacies in ([1, 2, 3, 4, 5], [1, 2, 3, 4]):  # older versions know no passwords
        try:
            query: Query = {**_LOCAL, "privacyOneOf": privacies, "include": _UNPUBLISHED_AND_BLOCKED}
            return _listed(instance, "/api/v1/videos", query)
        except Refused as error:
            if error.status not in (400, 401, 403):
                raise
    return _listed(instance, "/api/v1/videos", _LOCAL) | _listed(instance, "/api/v1/users/me/videos", {})


def _listed(instance: Instance, path: str, query: Query) -> dict[str, str]:
    """Each local video's UUID, with a digest that changes when the video does."""
    versions: dict[str, str] = {}
    seen: set[str] = set()
    start = 0
    while True:
        # Oldest first, so that uploads during the run shift no page.
        page = instance.json(path, {**query, "sort": "createdAt", "start": start, "count": PAGE})
        videos, total = page.get("data"), page.get("total")
        if not (isinstance(videos, list) and isinstance(total, int)):
            raise Refused("its reply is not a list of videos")
        if total > MAX_VIDEOS:
            raise InvalidInput(f"{instance.url}: it has over {MAX_VIDEOS:,} videos. Import them from files.")
        known = len(seen)
        for video in videos:
            if not _UUID.fullmatch(uuid := str(dig(video, "uuid"))):
                raise Refused("it lists a video without a UUID")
            seen.add(uuid)
            if video.get("isLocal", True):
                state = json.dumps([video.get("updatedAt"), _visibility(video)])
                versions[uuid] = hashlib.sha256(state.encode()).hexdigest()
        start += len(videos)
        if start >= total or not videos:
            return versions
        if len(seen) == known:
            raise Refused("it gives the same page again")


def _fetched(instance: Instance, uuid: str, version: str, options: Options) -> Iterator[Row]:
    where = f"{instance.url}w/{uuid}"
    note = options.downloads / f"{uuid}.json" if options.downloads else None
    if note and (kept := _kept(note, version)):
        yield from rows.video(where, kept, options, note.parent)
        return
    try:
        video = instance.json(f"/api/v1/videos/{uuid}")
    except Refused as error:
        if error.status == 401 and options.token:
            raise InvalidInput(f"{instance.url}: {_BAD_TOKEN}") from error
        yield BadRow(where, f"the video cannot be fetched: {error}")
        return
    fields = fields_of(video)
    if note:
        try:
            if picture := _picture_path(video):
                fields["media"] = files.store(note.with_suffix(".jpg"), instance.get(picture)).name
            files.store(note, json.dumps({"version": version, "fields": fields}).encode())
        except Refused as error:
            if 300 <= error.status < 400 or _pictures_lie_elsewhere(instance, video):
                options.notify(f"{where}: the thumbnail is on another host, so the video goes in without it.")
            else:
                yield BadRow(where, f"the thumbnail cannot be fetched: {error}; the video goes in without it")
    yield from rows.video(where, fields, options, options.downloads)


def _picture_path(video: Mapping[str, object]) -> str | None:
    """Of the largest picture. PeerTube 8.1 deprecates the two paths for a list of addresses."""
    if path := video.get("previewPath") or video.get("thumbnailPath"):
        return str(path)
    addresses = _picture_addresses(video)
    return _ORIGIN.sub("", addresses[max(addresses)]) if addresses else None


def _picture_addresses(video: Mapping[str, object]) -> dict[int, str]:
    """By width."""
    listed = video.get("thumbnails")
    return {
        width: str(dig(picture, "fileUrl"))
        for picture in (listed if isinstance(listed, list) else ())
        if isinstance(width := dig(picture, "width"), int)
    }


def _pictures_lie_elsewhere(instance: Instance, video: Mapping[str, object]) -> bool:
    """As in object storage."""
    addresses = [*_picture_addresses(video).values(), str(video.get("previewPath"))]
    return any(_ORIGIN.match(address) and not address.startswith(str(instance.url)) for address in addresses)


def _kept(note: Path, version: str) -> dict[str, object] | None:
    """The fields from an earlier run, if the video is unchanged and its thumbnail still there."""
    with suppress(OSError, ValueError):
        kept = json.loads(note.read_bytes())
        if dig(kept, "version") == version and isinstance(fields := dig(kept, "fields"), dict):
            return fields if "media" not in fields or note.with_suffix(".jpg").is_file() else None
    return None


def fields_of(video: Mapping[str, object]) -> dict[str, object]:
    def handle(role: str) -> object:
        name = dig(video, role, "name")
        return name if video.get("isLocal", True) else f"{name}@{dig(video, role, 'host')}"

    return {
        "id": video.get("uuid"),
        "user_id": handle("account"),
        "channel": handle("channel"),
        "tags": video.get("tags"),
        "title": video.get("name"),
        "description": video.get("description"),
        "published_at": video.get("originallyPublishedAt") or video.get("publishedAt"),
        "updated_at": video.get("updatedAt"),
        "visibility": _visibility(video),
    }


def _visibility(video: Mapping[str, object]) -> str:
    """By the privacy's number, since labels are translated."""
    if video.get("blacklisted"):
        return "blocked"
    state = dig(video, "state", "id") or _PUBLISHED  # public lists leave it out
    if state != _PUBLISHED and (state != _TO_TRANSCODE or video.get("waitTranscoding")):
        return "unpublished"
    stated = dig(video, "privacy", "id")
    if stated == _PUBLIC and video.get("nsfw"):  # its tags and picture would reach users who hide such videos
        return "sensitive"
    return next((word for number, word in _PRIVACY.items() if number == stated), "restricted")
