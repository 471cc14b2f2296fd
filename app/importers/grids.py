"""Delimited text and workbook sheets as numbered rows of text."""

import csv
import zipfile
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from app.errors import InvalidInput
from app.importers import files
from app.importers.files import File
from app.importers.options import Options
from app.importers.rows import BadRow

MAX_COLUMNS = 1_000
MAX_SHEET_ROWS = 1_048_576  # Excel's own limit


@dataclass(frozen=True)
class Line:
    where: str
    cells: list[str]


Lines = Generator[Line | BadRow, None, None]


@dataclass(frozen=True)
class Grid:
    lines: Callable[[], Lines]
    """Starts from the top at each call, and leaves out empty rows."""
    sheet: str | None = None


def delimited(file: File, options: Options) -> list[Grid]:
    """The file as each usual separator would split it."""
    return [Grid(partial(_split, file, separator, options)) for separator in ",;\t|"]


def _split(file: File, separator: str, options: Options) -> Lines:
    with files.refusing(file), files.open_text(file, options) as text:
        feed = _Feed(file, files.lines(text))
        reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            where = f"{file}, line {feed.start_row()}"
            try:
                cells = next(reader, None)
            except csv.Error as error:
                line = feed.keep_first_line()
                if separator != "\t" or len(line) > csv.field_size_limit():
                    yield BadRow(where, f"a quote is not closed or doubled, or a cell is too long ({error})")
                    continue
                cells = line.split("\t")  # many programs write TSV without quoting
            if cells is None:
                return
            cells = [cell.removesuffix("\0").strip().strip("\ufeff") for cell in cells]
            if "\0" in "".join(cells):  # a zeroed block may have joined two rows
                yield BadRow(where, "it holds NUL characters, as a damaged file does; export it again")
            elif any(cells) and cells != ["```"]:  # a code fence, copied with the table
                yield Line(where, cells)


class _Feed:
    """Lines for the CSV reader, which can be taken back: a stray quote must not swallow the rows below."""

    def __init__(self, file: File, lines: Iterator[str]) -> None:
        self._file, self._lines = file, lines
        self._row: list[str] = []
        self._again: deque[str] = deque()
        self._number, self._length = 1, 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self._row.append(line)
        self._length += len(line)
        if self._length > files.MAX_LINE:
            raise InvalidInput(f"{self._file}, line {self._number}: {files.LONG_LINE}.")
        return line

    def start_row(self) -> int:
        self._number += len(self._row)
        self._row, self._length = [], 0
        return self._number

    def keep_first_line(self) -> str:
        self._again.extendleft(reversed(self._row[1:]))
        del self._row[1:]
        return self._row[0]


@contextmanager
def sheets(path: Path, archive: zipfile.ZipFile, options: Options) -> Iterator[list[Grid]]:
    """The sheet that `options` names, or else every visible one."""
    import openpyxl  # takes a third of a second, which other sources need not pay

    files.check_expansion(path, path.stat().st_size, sum(part.file_size for part in archive.infolist()))
    with path.open("rb") as stream:
        with _damage(path):
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            chosen = [
                Grid(partial(_cells, path, sheet), sheet.title)
                for sheet in workbook.worksheets
                if (sheet.title == options.sheet if options.sheet else sheet.sheet_state == "visible")
            ]
            if not chosen:
                raise InvalidInput(f"{path}: choose one of {', '.join(workbook.sheetnames)} with --sheet.")
            for sheet in workbook.worksheets:
                if not options.sheet and sheet.sheet_state != "visible":
                    options.notify(
                        f"{path}: the hidden sheet {sheet.title!r} is passed over; --sheet reads it."
                    )
            yield chosen


def _cells(path: Path, sheet: Any) -> Lines:
    sheet.reset_dimensions()  # some programs state them wrongly, which would hide rows
    with _damage(path):
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > MAX_SHEET_ROWS:
                raise ValueError(f"it has more than {MAX_SHEET_ROWS:,} rows")
            if len(row) > MAX_COLUMNS and row[MAX_COLUMNS].value is not None:
                raise ValueError(f"row {number} has more than {MAX_COLUMNS:,} columns")
            if any(cells := [_shown(cell) for cell in row[:MAX_COLUMNS]]):
                yield Line(f"{path}, sheet {sheet.title}, row {number}", cells)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) in (int, float):
        if abs(value) >= 1e15:  # a spreadsheet keeps 15 digits
            return f"{value:E}"
        if value == int(value):
            return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return str(value).replace("_x000D_", "").strip()  # a carriage return, which openpyxl leaves escaped


@contextmanager
def _damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever a malformed part makes its parsers raise
        raise InvalidInput(
            f"{path}: the workbook cannot be read ({error}). Save it again, or as CSV."
        ) from error
