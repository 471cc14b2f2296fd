"""Tells whether saved files are still as they were written."""

from pathlib import Path
from zlib import crc32


def checksum(path: Path) -> int:
    value, block = 0, bytearray(1 << 20)
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(block):
            value = crc32(memoryview(block)[:size], value)
    return value


def checksums(folder: Path, but: str = "") -> dict[str, int]:
    """Of each file in and below a folder, by its relative path."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != but)
    return {path.relative_to(folder).as_posix(): checksum(path) for path in paths}
