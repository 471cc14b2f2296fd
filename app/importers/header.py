"""Finding a table in a grid: its separator or sheet, its header below any title, and its layout."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from app.errors import InvalidInput
from app.importers import columns, takeout
from app.importers.columns import Layout
from app.importers.files import File
from app.importers.grids import MAX_COLUMNS, Grid, Line
from app.importers.options import Options
from app.importers.rows import BadRow

MAX_ROWS_ABOVE = 50
_MAX_HEADING = 200


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: Line
    rows_above: int
    layout: Layout

    def body(self) -> Iterator[Line | BadRow]:
        for line in islice(self.grid.lines(), self.rows_above + 1, None):
            if isinstance(line, BadRow) or line.cells != self.header.cells:  # joined files repeat it
                yield line


def top(grid: Grid) -> list[Line | BadRow]:
    with closing(grid.lines()) as lines:
        return list(islice(lines, MAX_ROWS_ABOVE + 1))


def takeout_table(grid: Grid, lines: Sequence[Line | BadRow]) -> Table | None:
    for above, (header, first) in enumerate(pairwise(lines)):
        if isinstance(header, BadRow) or isinstance(first, BadRow):
            continue
        if layout := takeout.by_shape(header.cells, first.cells):
            return Table(grid, header, above, layout)
    return None


def find(file: File, grids: Sequence[Grid], options: Options) -> Table:
    found = [candidate for grid in grids if (candidate := _best(grid, options))]
    if not found:
        raise InvalidInput(
            f"{file}: no row among the first {MAX_ROWS_ABOVE} names the columns, of which there may be "
            f"{MAX_COLUMNS:,}. Add a header such as id,user_id,tags, or name yours with "
            "--column id=HEADING --column tags=HEADING."
        )
    found.sort(key=lambda candidate: -candidate[0])
    tables = [table for _, table in found]
    usable = [table for table in tables if not _lacking(table.layout, options)]
    if not usable:
        raise InvalidInput(f"{tables[0].header.where}: {_lacking(tables[0].layout, options)}")
    if len(usable) > 1 and usable[0].grid.sheet:
        names = " and ".join(repr(table.grid.sheet) for table in usable)
        raise InvalidInput(f"{file}: the sheets {names} each hold a table. Choose one with --sheet.")
    for grid in grids:
        if grid.sheet and grid is not usable[0].grid and top(grid):
            options.notify(
                f"{file}: the sheet {grid.sheet!r} is passed over, since its columns are not known."
            )
    return usable[0]


def exported(grid: Grid, options: Options) -> Table | None:
    """Takeout's table of videos or of subscriptions, if that is what the grid holds."""
    if table := takeout_table(grid, top(grid)):
        return table
    with suppress(InvalidInput):  # rival headings, which Takeout's tables do not have
        if (best := _best(grid, options)) and best[1].layout.takeout:
            return best[1] if {"id", "channel_id"} <= best[1].layout.fields.keys() else None
    return None


def _best(grid: Grid, options: Options) -> tuple[int, Table] | None:
    """The row with the most known headings, and their number."""
    lines = top(grid)
    if not options.columns and (table := takeout_table(grid, lines)):
        return MAX_COLUMNS, table
    best: tuple[int, int, Line] | None = None
    for above, line in enumerate(lines[:MAX_ROWS_ABOVE]):
        if isinstance(line, Line) and len(line.cells) <= MAX_COLUMNS:
            known = columns.recognised([cell[:_MAX_HEADING] for cell in line.cells], options)
            if known > (best[0] if best else 0):
                best = known, above, line
    if not best:
        return None
    known, above, header = best
    try:
        layout = columns.by_name(header.cells, options)
    except ValueError as error:
        raise InvalidInput(f"{header.where}: {error}.") from error
    if takeout.by_headings(layout):
        layout = replace(layout, takeout=True)
    return known, Table(grid, header, above, layout)


def _lacking(layout: Layout, options: Options) -> str | None:
    """Why these columns are neither videos nor subscriptions."""
    fields, keys = layout.fields, set(map(columns.key, layout.headings))
    tagged = "tags" in fields or layout.tag_columns or options.columns.get("tags") == ""
    among = ", ".join(repr(heading[:40]) for heading in layout.headings[:30] if heading)
    for field, heading in options.columns.items():
        if heading and columns.key(heading) not in keys:
            return f"--column names {heading!r} for {field}, but the columns are {among}."
    if "id" in fields and (tagged or layout.takeout):
        return None
    if "id" not in fields and not tagged and "channel_id" in fields:
        return None
    field = "tags" if "id" in fields else "id"
    return f"none of {among} is known as the videos' {field}. Name it with --column {field}=HEADING."
