"""A table's rows as records. A first pass settles what only a whole column can show."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from app.errors import InvalidInput
from app.importers import columns, privacy, rows, tagcell
from app.importers.dates import OrderEvidence
from app.importers.grids import Line
from app.importers.header import Table
from app.importers.options import Options
from app.importers.rows import BadRow, Row
from app.importers.spreadsheet import ERROR, GAPS, unguard
from app.language.tags import distinct, fold
from app.records import MAX_TAGS

_SPOILED = re.compile(rf"{ERROR}|\d[.,]\d+E\+\d+")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|summe|gesamt", re.IGNORECASE)
_NULLS = {"NULL", "\\N", "NaN", "<NA>"}
_DECIMAL = re.compile(r"(\d+)[.,](\d+)")
_IDS = ("id", "user_id", "channel_id", "channel")
_ONE_TAG_HEADINGS = ("tag", "tagname", "keyword")
_TYPED_TEXT = ("user_id", "channel_id", "channel", "title", "description", "concept")


@dataclass(frozen=True)
class _Survey:
    """What the whole columns of a table show."""

    options: Options
    privacy_columns: dict[int, privacy.Column]
    whole_numbers: set[str]
    """The fields in which 12.0 stands for 12, since none of their cells has a fraction."""
    repeated_ids: set[str]
    row_per_tag: bool


@dataclass
class _Entry:
    """The cells of a row, or of all the rows of one video."""

    where: str
    fields: dict[str, str]
    tags: list[str] | None
    visibility: str | None

    def add(self, later: "_Entry") -> None:
        self.fields |= later.fields
        if later.tags is not None:
            # One past the limit is enough to have the video refused.
            self.tags = list(distinct([*(self.tags or ()), *later.tags]).values())[: MAX_TAGS + 1]
        self.visibility = privacy.strictest([self.visibility, later.visibility])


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
        survey = _survey(table, options)
    except ValueError as error:
        raise InvalidInput(str(error)) from error
    return _records(table, survey, folder)


def _survey(table: Table, options: Options) -> _Survey:
    fields = table.layout.fields
    order, separator = OrderEvidence(), tagcell.SeparatorEvidence()
    stated = _PrivacyEvidence(table, options)
    whole_numbers, ids = {*_IDS} & fields.keys(), Counter[str]()
    for line in table.body():
        if isinstance(line, BadRow) or _misaligned(line, table):
            continue
        stated.add(line)
        for field in rows.DATES:
            order.add(line.where, _cell(line, fields.get(field)))
        separator.add(line.where, _cell(line, fields.get("tags")))
        for field in list(whole_numbers):
            if (number := _DECIMAL.fullmatch(_cell(line, fields[field]))) and number[2].strip("0"):
                whole_numbers.remove(field)
        ids[_whole(_cell(line, fields.get("id")))] += 1
    repeated = {video_id for video_id, count in ids.items() if video_id and count > 1}
    heading = table.layout.headings[fields["tags"]] if "tags" in fields else ""
    row_per_tag = bool(repeated) and columns.key(heading) in _ONE_TAG_HEADINGS
    settled = replace(
        options,
        date_order=options.date_order or order.order(),
        tag_separator=options.tag_separator or ("\n" if row_per_tag else separator.separator()),
    )
    return _Survey(settled, stated.columns(), whole_numbers, repeated, row_per_tag)


class _PrivacyEvidence:
    """Finds the columns that state privacy. One in doubt stops the import, since missing it is a leak."""

    def __init__(self, table: Table, options: Options) -> None:
        self._columns = table.layout.privacy_columns(options)
        self._settled = "visibility" in options.columns
        self._stating: set[int] = set()
        self._mixed: set[int] = set()
        self._doubts: dict[int, str] = {}

    def add(self, line: Line) -> None:
        for position, column in self._columns.items():
            if not (cell := _cell(line, position, gaps=True)):
                continue
            if position not in self._mixed and cell not in GAPS and not privacy.is_known(cell):
                self._mixed.add(position)
            try:
                if column.statement(cell) or (column.kind == "other" and position not in self._mixed):
                    self._stating.add(position)
            except privacy.Doubt as doubt:
                self._doubts.setdefault(position, f"{line.where}: {doubt}.")

    def columns(self) -> dict[int, privacy.Column]:
        found = {}
        for position in sorted(self._stating | self._doubts.keys()):
            column = self._columns[position]
            if column.certain and position not in self._doubts:
                found[position] = column
            elif position not in self._mixed:  # its values say what its heading does not
                found[position] = privacy.Column(column.heading, "status")
            elif position in self._doubts and not self._settled:
                raise ValueError(self._doubts[position])
        return found


def _cell(line: Line, position: int | None, gaps: bool = False) -> str:
    """A gap is empty, except that with `gaps` those are kept that may mean "nobody", such as None."""
    if position is None or position >= len(line.cells):
        return ""
    cell = line.cells[position]
    return "" if cell in (_NULLS if gaps else GAPS) else unguard(cell)


def _whole(cell: str) -> str:
    number = _DECIMAL.fullmatch(cell)
    return number[1] if number and not number[2].strip("0") else cell


def _misaligned(line: Line, table: Table) -> bool:
    """Whether a row of text has cells beyond the header, or ends before its tags or privacy."""
    if table.grid.sheet:
        return False
    width = max(at for at, heading in enumerate(table.header.cells) if heading) + 1
    if len(line.cells) >= width:
        return any(line.cells[width:])
    lost = [(at, privacy.column(table.header.cells[at])) for at in range(len(line.cells), width)]
    fields = table.layout.fields
    return any(
        at in (fields.get("tags"), fields.get("visibility"))
        or (column.certain and column.kind != "unrelated")
        for at, column in lost
        if at not in (fields.get("published_at"), fields.get("updated_at"))
    )


def _records(table: Table, survey: _Survey, folder: Path | None) -> Iterator[Row]:
    for entry in _joined(table, survey):
        if isinstance(entry, BadRow):
            yield entry
        else:
            fields: dict[str, object] = {**entry.fields, "tags": entry.tags, "visibility": entry.visibility}
            yield from rows.laid_out(entry.where, fields, table.layout, survey.options, folder)


def _joined(table: Table, survey: _Survey) -> Iterator[_Entry | BadRow]:
    """The rows of one video become one entry, unless another owner or time marks a new version of it."""
    marks = ["user_id"] if survey.row_per_tag else ["user_id", "updated_at"]
    held: dict[str, _Entry] = {}
    for line in table.body():
        entry = line if isinstance(line, BadRow) else _entry(line, table, survey)
        if isinstance(entry, BadRow) or _whole(entry.fields.get("id", "")) not in survey.repeated_ids:
            yield entry
        elif (earlier := held.setdefault(entry.fields["id"], entry)) is not entry:
            given = earlier.fields.keys() & entry.fields.keys()
            if all(earlier.fields[mark] == entry.fields[mark] for mark in marks if mark in given):
                earlier.add(entry)
            else:
                held[entry.fields["id"]] = entry
                yield earlier
    yield from held.values()


def _entry(line: Line, table: Table, survey: _Survey) -> _Entry | BadRow:
    layout = table.layout
    if _misaligned(line, table):
        counts = f"it has {len(line.cells)} cells, and the header has {len(layout.headings)}"
        return BadRow(line.where, f"{counts}; give every cell, and quote those that hold the separator")
    cells = {field: cell for field, position in layout.fields.items() if (cell := _cell(line, position))}
    if len(cells) == 1 and _TOTAL.fullmatch("".join(cells.values())):
        return BadRow(line.where, "it is a row of totals")
    for field in ("id", "user_id", "channel_id", "tags"):
        if field in cells and _SPOILED.fullmatch(line.cells[layout.fields[field]]):
            cause = (
                f"a spreadsheet turned it into {cells[field]}; format the column as text and enter it again"
            )
            return BadRow(line.where, f"{field}: {cause}")
    for field in survey.whole_numbers & cells.keys():
        cells[field] = unguard(_whole(line.cells[layout.fields[field]]))
    for field in cells.keys() & _TYPED_TEXT:
        cells[field] = unicodedata.normalize("NFC", cells[field])
    tags = [
        *tagcell.split(cells.get("tags", ""), survey.options.tag_separator or ","),
        *(cell for position in layout.tag_columns if not tagcell.is_gap(cell := _cell(line, position))),
    ]
    stated = any(map(fold, tags)) or cells.get("tags") == tagcell.NO_TAGS
    visibility = privacy.strictest(
        column.statement(_cell(line, position, gaps=True))
        for position, column in survey.privacy_columns.items()
    )
    return _Entry(line.where, cells, tags if stated else None, visibility)
