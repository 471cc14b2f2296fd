"""A cache saved in a folder, which is read only if it is intact and the change log leads on from it."""

import json
import logging
import shutil
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from filelock import FileLock
from sqlalchemy.exc import DBAPIError

from app.runtime.checksums import checksums
from app.storage.changes import Position

T = TypeVar("T")
log = logging.getLogger(__name__)
_STAMP = "stamp.json"


class Loaded(NamedTuple, Generic[T]):
    state: T
    site_id: str
    revision: int
    at: float
    """When the state last held nothing that had been erased."""


class Snapshot:
    """Files are replaced, never rewritten, so a process may keep them mapped."""

    def __init__(self, folder: Path, format: int) -> None:
        """A snapshot that was saved with another `format` is not read."""
        self._folder = folder
        self._maker = [version("reeltag"), format]
        self._lock = FileLock(folder.with_suffix(".lock"))
        folder.parent.mkdir(mode=0o700, exist_ok=True)

    def read(self, position: Position, load: Callable[[Path], T]) -> Loaded[T] | None:
        with self._lock:
            if not (self._folder / _STAMP).exists():
                return None
            try:
                stamp = json.loads((self._folder / _STAMP).read_text())
                leads_on = position.pruned_to <= stamp["revision"] <= position.revision
                if stamp["identity"] != [position.site_id, *self._maker] or not leads_on:
                    return None
                if stamp["checksums"] != checksums(self._folder, but=_STAMP):
                    raise ValueError("a checksum is wrong")
                return Loaded(load(self._folder), position.site_id, stamp["revision"], stamp["at"])
            except DBAPIError:
                raise
            except Exception as error:  # damage shows as any error at all
                log.warning("The %s snapshot is unusable, so it is rebuilt: %r", self._folder.name, error)
                return None

    def write(self, loaded: Loaded[T], save: Callable[[T, Path], None]) -> None:
        with self._lock:
            self.delete()
            try:
                self._folder.mkdir()
                save(loaded.state, self._folder)
                stamp = {
                    "identity": [loaded.site_id, *self._maker],
                    "revision": loaded.revision,
                    "at": loaded.at,
                    "checksums": checksums(self._folder),
                }
                (self._folder / _STAMP).write_text(json.dumps(stamp))  # last: it vouches for the rest
            except OSError as error:
                log.warning("The %s snapshot could not be written: %s", self._folder.name, error)
                self.delete()

    def delete(self) -> None:
        with self._lock:
            shutil.rmtree(self._folder, ignore_errors=True)
