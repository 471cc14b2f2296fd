"""Where an upload waits between the API and a worker."""

import os
import re
import shutil
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from uuid import uuid4

from app.errors import Unavailable
from app.storage.database import Outage

_ABANDONED_SECONDS = 3600
KEY = re.compile(r"[0-9a-f]{32}$")
"""Nothing with another name is ever swept."""
GONE = (
    "The worker cannot find the upload. Send it again, and check that every process has the same "
    "REELTAG_STORAGE_URL."
)
_RESERVE_BYTES = 256 << 20


class Uploads:
    """A folder that the API and the workers both reach."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._arriving = 0
        self._counting = Lock()
        folder.mkdir(mode=0o770, parents=True, exist_ok=True)  # private videos wait here too

    def new_path(self) -> Path:
        """Where to write an upload as it arrives. Its name is its key."""
        return self._folder / uuid4().hex

    def arriving(self, change: int) -> int:
        """Counts the bytes that this process has received, and not yet given to a job."""
        with self._counting:
            self._arriving += change
            return self._arriving

    def room(self) -> int:
        """The bytes that fit on the disk, leaving some for a database that may share it."""
        disk = shutil.disk_usage(self._folder)
        return disk.free - min(_RESERVE_BYTES, disk.total // 20)

    def share(self, keys: Sequence[str], durably: bool) -> None:
        """Put complete uploads within every worker's reach. With `durably`, they survive a power cut."""
        try:
            for path in [*(self._folder / key for key in keys), self._folder] if durably else []:
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
        except OSError as error:
            raise Outage.of("The store of uploads", error) from error

    @contextmanager
    def opened(self, keys: Sequence[str]) -> Iterator[list[Path]]:
        paths = [self._folder / key for key in keys]
        if not self._folder.is_dir():
            raise Outage.of("The store of uploads", f"{self._folder} is not mounted")
        if not all(path.exists() for path in paths):
            raise Unavailable(GONE)
        yield paths

    def delete(self, keys: Sequence[str]) -> None:
        """Never fails: what stays behind is swept later."""
        self._unlink(keys)

    def sweep(self, needed: Collection[str]) -> None:
        """Delete what a killed process left behind."""
        long_ago = time.time() - _ABANDONED_SECONDS
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):
                if KEY.match(path.name) and path.name not in needed and path.stat().st_mtime < long_ago:
                    path.unlink()

    def _unlink(self, keys: Sequence[str]) -> None:
        for key in keys:
            with suppress(OSError):
                (self._folder / key).unlink()
