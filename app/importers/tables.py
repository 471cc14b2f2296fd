"""A table's rows as records. A first pass settles what only a whole column can show."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from app.errors import InvalidInput
from app.importers import privacy, rows, tagcell
from app.importers.dates import OrderEvidence
from app.importers.grids import Line
from app.importers.header import Table
from app.importers.options import Options
from app.importers.rows import BadRow, Row
from app.importers.spreadsheet import ERROR, unguard
from app.tags import fold

_SPOILED = re.compile(rf"{ERROR}|\d[.,]\d+E\+\d+")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|summe|gesamt", re.IGNORECASE)
_NULLS = {"NULL", "\\N"}  # as database clients write them
_TYPED_TEXT = ("user_id", "channel_id", "channel", "title", "description", "concept")


def read(table: Table, options: Options, folder: Path | None) -> Iterator[Row]:
    """Checks the whole table at once, and gives its rows as they are asked for."""
    fields = table.layout.fields
    owners = {"user_id", "channel_id", "channel"} if "id" in fields else {"user_id"}
    if not options.user and not owners & fields.keys():
        raise InvalidInput(
            f"{table.header.where}: no column names the account. "
            "Say whose rows these are with --user, or name the column with --column user_id=HEADING."
        )
    try:
        table, options = _survey(table, options)
    except ValueError as error:
        raise InvalidInput(str(error)) from error
    return (row for line in table.body() for row in _records(line, table, options, folder))


def _survey(table: Table, options: Options) -> tuple[Table, Options]:
    fields = table.layout.fields
    order, separator = OrderEvidence(), tagcell.SeparatorEvidence()
    unnamed_privacy = _PrivacyEvidence(table, options)
    for line in table.body():
        if isinstance(line, BadRow) or _misaligned(line, table):
            continue
        unnamed_privacy.add(line)
        for field in rows.DATES:
            order.add(line.where, _cell(line, fields.get(field)))
        separator.add(line.where, _cell(line, fields.get("tags")))
    if (position := unnamed_privacy.column()) is not None:
        table = replace(table, layout=replace(table.layout, fields={**fields, "visibility": position}))
    return table, replace(
        options,
        date_order=options.date_order or order.order(),
        tag_separator=options.tag_separator or separator.separator(),
    )


class _PrivacyEvidence:
    """Finds privacy under a heading that does not say so, such as `status`. Missing it would be a leak."""

    def __init__(self, table: Table, options: Options) -> None:
        self._header = table.header
        self._meanings = {position: set[str | None]() for position in table.layout.may_hold_privacy(options)}

    def add(self, line: Line) -> None:
        for position, meanings in self._meanings.items():
            if cell := _cell(line, position):
                meanings.add(privacy.meaning(cell))

    def column(self) -> int | None:
        suspects = [position for position, meanings in self._meanings.items() if meanings - {None}]
        if len(suspects) == 1 and None not in self._meanings[suspects[0]]:
            return suspects[0]
        if restricted := [at for at in suspects if self._meanings[at] - {None, "public"}]:
            raise ValueError(f"{self._header.where}: {privacy.doubt(self._header.cells[restricted[0]])}.")
        return None


def _cell(line: Line, position: int | None) -> str:
    if position is None or position >= len(line.cells) or line.cells[position] in _NULLS:
        return ""
    return unguard(line.cells[position])


def _misaligned(line: Line, table: Table) -> bool:
    """Whether a row of text has cells beyond the header, or ends before its tags or privacy."""
    if table.grid.sheet:
        return False
    width = max(at for at, heading in enumerate(table.header.cells) if heading) + 1
    needed = (table.layout.fields.get(field, 0) for field in ("tags", "visibility"))
    return any(line.cells[width:]) or len(line.cells) <= max(needed)


def _records(line: Line | BadRow, table: Table, options: Options, folder: Path | None) -> Iterator[Row]:
    layout = table.layout
    if isinstance(line, BadRow):
        yield line
        return
    if _misaligned(line, table):
        counts = f"it has {len(line.cells)} cells, and the header has {len(layout.headings)}"
        yield BadRow(line.where, f"{counts}; give every cell, and quote those that hold the separator")
        return
    cells = {field: cell for field, position in layout.fields.items() if (cell := _cell(line, position))}
    if len(cells) == 1 and _TOTAL.fullmatch("".join(cells.values())):
        yield BadRow(line.where, "it is a row of totals")
        return
    for field in ("id", "user_id", "channel_id", "tags"):
        if field in cells and _SPOILED.fullmatch(line.cells[layout.fields[field]]):
            cause = (
                f"a spreadsheet turned it into {cells[field]}; format the column as text and enter it again"
            )
            yield BadRow(line.where, f"{field}: {cause}")
            return
    fields: dict[str, object] = {
        field: unicodedata.normalize("NFC", cell) if field in _TYPED_TEXT else cell
        for field, cell in cells.items()
    }
    tags = [
        *tagcell.split(cells.get("tags", ""), options.tag_separator or ","),
        *(_cell(line, position) for position in layout.tag_columns),
    ]
    fields["tags"] = tags if any(map(fold, tags)) or cells.get("tags") == tagcell.NO_TAGS else None
    yield from rows.laid_out(line.where, fields, layout, options, folder)
