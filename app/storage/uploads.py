"""Where an upload waits between the API and a worker."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

_ABANDONED_SECONDS = 3600


class Uploads:
    """A folder that the API and the workers both reach."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def new_path(self) -> Path:
        """Where to write an upload as it arrives. Its name is its key."""
        return self._folder / uuid4().hex

    @contextmanager
    def opened(self, keys: Sequence[str]) -> Iterator[list[Path]]:
        yield [self._folder / key for key in keys]

    def delete(self, keys: Sequence[str]) -> None:
        for key in keys:
            (self._folder / key).unlink(missing_ok=True)

    def sweep(self, needed: Collection[str]) -> None:
        """Delete what a killed process left behind."""
        long_ago = time.time() - _ABANDONED_SECONDS
        self.delete(
            [p.name for p in self._folder.iterdir() if p.name not in needed and p.stat().st_mtime < long_ago]
        )
