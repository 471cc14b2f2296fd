"""The one way in: picks the reader for a file, a folder or a URL."""

from collections.abc import Iterator
from pathlib import Path

from app.errors import InvalidInput
from app.importers import jsonl
from app.importers.options import Options
from app.importers.rows import BadRow, Row

__all__ = ["BadRow", "Options", "Row", "read"]


def read(source: str, options: Options) -> Iterator[Row]:
    """Stream a source's records. One that is unreadable or ambiguous raises before the first."""
    path = Path(source)
    if not path.is_file():
        raise InvalidInput(f"{source}: there is no such file. Check the path.")
    yield from jsonl.read(path, options)
