"""The site's data on its way out: in the import format, or as a full backup, and the way back."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from app.errors import InvalidInput
from app.records import Subscription
from app.runtime.progress import Progress
from app.storage import backup, users, videos
from app.storage.site import Site

_SHAPES_TAGS = {"encoder", "model", "vocabulary", "starter_vocabulary", "descriptor", "platform", "retrain"}
"""The settings that a backup notes. None is a secret."""


class Restored(NamedTuple):
    rows: dict[str, int]
    settings: dict[str, object]
    """Those that the backup was made with, where this site's differ."""


def json_lines(site: Site) -> Iterator[str]:
    """Videos and subscriptions, from one consistent snapshot."""
    with site.database.read() as connection:
        for video in videos.page(connection, None, "", None):
            yield video.record().model_dump_json(exclude_none=True) + "\n"
        for user_id, channels in users.subscriptions_of(connection).items():
            for channel_id in channels:
                yield Subscription(user_id=user_id, channel_id=channel_id).model_dump_json() + "\n"


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """The previous file stays until the new one is on disk. Only its owner can read it."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.touch(mode=0o600)
        partial.chmod(0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _noted_settings(site: Site) -> dict[str, object]:
    return site.settings.model_dump(mode="json", include=_SHAPES_TAGS)


def export(site: Site, path: Path, progress: Progress) -> None:
    """The file's suffix chooses the format."""
    suffix = path.suffix.lower()
    with _replacing(path) as file:
        if suffix == ".zip":
            with (
                ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
                site.database.read() as connection,
            ):
                backup.dump(connection, archive, _noted_settings(site), progress)
        elif suffix == ".gz":
            with gzip.open(file, "wt", encoding="utf-8") as text:
                text.writelines(json_lines(site))
        else:
            file.writelines(line.encode() for line in json_lines(site))


def is_backup(source: str) -> bool:
    if not is_zipfile(source):
        return False
    try:
        with ZipFile(source) as archive:
            return backup.MANIFEST in archive.namelist()
    except (BadZipFile, NotImplementedError):
        return False


def restore(site: Site, path: Path, progress: Progress, dry_run: bool = False) -> Restored:
    """All of a backup or none of it, into a site that holds nothing yet."""
    try:
        with ZipFile(path) as archive:
            noted, own = backup.manifest_of(archive).settings, _noted_settings(site)
            if member := archive.testzip():
                raise BadZipFile(f"the checksum of {member} is wrong")
            with backup.current_rows(archive, progress) as current, site.database.revise() as connection:
                rows = backup.restore(connection, current, progress)
                if dry_run:
                    connection.rollback()
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise InvalidInput(f"{path}: the backup is damaged ({error}). Use another copy.") from error
    return Restored(rows, {name: value for name, value in noted.items() if own.get(name) != value})
