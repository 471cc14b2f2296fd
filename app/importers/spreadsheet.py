"""CSV whose cells stay text in a spreadsheet, and the way back from it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from app.errors import InvalidInput
from app.importers.dates import MONTH

ERROR = r"#(?:NAME\?|REF!|VALUE!|DIV/0!|NUM!|N/A)"
GAPS = frozenset(["NULL", "\\N", "NaN", "NaT", "<NA>", "None", "N/A", "-"])
"""What databases, data frames and people write in a cell that has no value."""

# A spreadsheet set to another separator starts a new cell after a semicolon, a tab or a line break.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?:['"]|[^\S\t\r\n])*+[=+\-@＝＋－＠]"""
_NUMBER_OR_DATE = rf"(?=\D*+\d)(?:[\d\s.,:/%$€£¥()+e-]|[ap]m|{MONTH})++"
_GAP = "|".join(map(re.escape, sorted(GAPS)))
_VALUE = rf"'*+\s*+(?:true|false|(?-i:{_GAP}|{ERROR})|{_NUMBER_OR_DATE})\s*$"
_AT_RISK = re.compile(rf"{_CELL_START}(?={_FORMULA})|^(?={_VALUE})", re.IGNORECASE)
_GUARD = re.compile(rf"{_CELL_START}'(?={_FORMULA})|^'(?={_VALUE})", re.IGNORECASE)


def guard(text: str) -> str:
    """Puts an apostrophe before what a spreadsheet would run, or turn into a number or a date."""
    return _AT_RISK.sub("'", text)


def unguard(cell: str) -> str:
    return _GUARD.sub("", cell) if "'" in cell else cell


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(map(guard, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # Excel reads UTF-8 only after that mark


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Writes the rows, the header among them. An older file stays until the new one is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:  # first, since the rows may take long to come
            file.write(csv_bytes(rows))
        draft.replace(path)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}. Choose another path.") from error
    finally:
        draft.unlink(missing_ok=True)
