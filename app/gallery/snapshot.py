"""A folder that is replaced as a whole, and read only when it is intact."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from app.encoders.base import Space

FORMAT = 1
MANIFEST = "manifest.json"


@contextmanager
def writing(folder: Path, space: Space) -> Iterator[Path]:
    """An empty folder to fill, which then takes the place of `folder`."""
    partial = folder.with_name(f"{folder.name}.partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _lock(folder):
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        try:
            yield partial
            (partial / MANIFEST).write_text(_manifest(partial, space))
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def reading(folder: Path, space: Space) -> Iterator[None]:
    try:
        with _lock(folder):
            if (folder / MANIFEST).read_bytes() != _manifest(folder, space).encode():
                raise ValueError(f"The gallery in {folder} is damaged, outdated or not of {space.name}.")
            yield
    except OSError as error:
        raise ValueError(f"No gallery can be read from {folder}: {error.strerror}.") from error


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_name(f"{folder.name}.lock"))


def _manifest(folder: Path, space: Space) -> str:
    files = {path.name: _checksum(path) for path in sorted(folder.iterdir()) if path.name != MANIFEST}
    return json.dumps({"format": FORMAT, "space": space.name, "dimensions": space.dimensions, "crc32": files})


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
