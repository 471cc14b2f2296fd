"""The one way in: picks the reader for a file, a folder or a URL."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from app.errors import InvalidInput
from app.importers import columns, documents, files, folders, grids, header, peertube, tables
from app.importers.options import Options
from app.importers.rows import BadRow, Row

__all__ = ["BadRow", "Options", "Row", "read"]

MAX_LEADING_BAD_ROWS = 1_000


def read(source: str, options: Options) -> Iterator[Row]:
    """Streams a source's records. One that is unreadable or ambiguous raises before the first."""
    if fault := columns.unknown_fields(options):
        raise InvalidInput(fault)
    is_url = source.lower().startswith(("http://", "https://"))
    rows = peertube.read(source, options) if is_url else _local(Path(source), options)
    leading: list[BadRow] = []
    for row in rows:
        if not isinstance(row, BadRow):
            yield from (*leading, row)
            yield from rows
            return
        leading.append(row)
        if len(leading) == MAX_LEADING_BAD_ROWS:
            break
    if leading:
        others = f" The next {len(leading) - 1:,} cannot be read either." if len(leading) > 1 else ""
        raise InvalidInput(f"{leading[0].where}: {leading[0].cause.rstrip('.')}.{others}")


def _local(path: Path, options: Options) -> Iterator[Row]:
    with files.refusing(path):
        if path.is_dir():
            yield from folders.read(path, options)
        elif not path.is_file():
            raise InvalidInput(f"{path}: there is no such file or folder. A URL starts with https://.")
        elif files.starts_with(path, b"PK\x03\x04"):
            yield from _archive(path, options)
        elif files.starts_with(path, b"\xd0\xcf\x11\xe0"):
            raise InvalidInput(
                f"{path}: it is an old or password-protected workbook. Save it as xlsx or CSV."
            )
        elif _is_json(path, options):
            yield from documents.read(path, options)
        else:
            yield from tables.read(
                header.find(path, grids.delimited(path, options), options), options, path.parent
            )


def _archive(path: Path, options: Options) -> Iterator[Row]:
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            with grids.sheets(path, archive, options) as sheets:
                yield from tables.read(header.find(path, sheets, options), options, path.parent)
        else:
            yield from folders.read_archive(path, archive, options)


def _is_json(path: Path, options: Options) -> bool:
    """Whether a text file is JSON or a table. One that can be neither is refused."""
    files.check_gzip(path)
    with files.open_text(path, options, "replace") as text:
        start = text.read(1 << 16).lstrip()
    if not start:
        raise InvalidInput(f"{path}: it is empty. Export it again.")
    if "\0" in start[:16]:
        raise InvalidInput(f"{path}: it is neither a table nor JSON, or {files.WRONG_ENCODING}.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return suffix in (".json", ".jsonl", ".ndjson") or (suffix not in (".csv", ".tsv") and start[0] in "{[")
