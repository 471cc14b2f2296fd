"""A vocabulary in a table: a row for each term, and columns for its names, broader terms and URI."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from app.errors import InvalidInput
from app.importers import columns, header, tagcell
from app.importers.grids import Grid, Line
from app.importers.rows import BadRow
from app.importers.spreadsheet import unguard
from app.language.tags import fold
from app.records import validated
from app.vocabulary.term_records import TermRecord

_HEADINGS = {
    "tag": "term, terms, preferred term, preferred label, preflabel, label, tag, tags, subject, subjects, "
    "subject heading, heading, keyword, keywords, descriptor, topic, name, concept, schlagwort, "
    "schlagwörter, begriff, vorzugsbenennung, benennung, deskriptor, fachgebiet, thema, fach, terme, sujet, "
    "vedette, mot-clé, término, materia, tema, termo, assunto, termine, soggetto, "
    "trefwoord, onderwerp, voorkeursterm",
    "synonyms": "synonyms, synonym, altlabel, altlabels, alternative labels, alternative label, "
    "alternative terms, alternatives, hiddenlabel, variants, aliases, also known as, use for, used for, uf, "
    "synonyme, synonymes, sinónimos, sinônimos, sinonimi, synoniemen, synoniem",
    "broader": "broader, broader term, broader terms, bt, parent, parent term, parent id, oberbegriff, "
    "oberbegriffe, terme générique, término general, termo geral, bredere term, ruimere term",
    "uri": "uri, url, iri, link",
    "id": "id, identifier, notation, code",
    "looks": "looks",
}
_FIELDS = {columns.key(name): field for field, names in _HEADINGS.items() for name in names.split(", ")}
_LANGUAGES = {
    "en": "english englisch engels anglais inglés",
    "de": "german deutsch duits allemand alemán",
    "fr": "french français französisch frans",
    "es": "spanish español spanisch",
    "pt": "portuguese português",
    "it": "italian italiano italienisch",
    "nl": "dutch nederlands niederländisch",
    **dict.fromkeys(["pl", "ru", "tr", "ja", "ko", "zh", "sv", "fi", "da", "cs", "uk", "ar", "ca"], ""),
}
_CODES = {columns.key(name): code for code, names in _LANGUAGES.items() for name in (code, *names.split())}
_MARKED = re.compile(r"(?P<name>.+?)[\s_@:.(\[-]+(?P<mark>[^\W\d_]+(?:-[A-Z]{2})?|\d+)[)\]]?")
_URI = re.compile(r"<?((?:https?://|urn:)[^\s<>]+)>?")


class _Column(NamedTuple):
    field: str
    language: str = ""


@cache
def _column(heading: str) -> _Column | None:
    """Of `Term`, `Synonym 2`, `prefLabel@de`, `Label (German)` or `de`."""
    heading = heading[:100].removeprefix("skos:")
    if (whole := columns.key(heading)) in _FIELDS or whole in _CODES:
        return _Column(_FIELDS[whole]) if whole in _FIELDS else _Column("tag", _CODES[whole])
    if (parts := _MARKED.fullmatch(heading)) and (field := _FIELDS.get(columns.key(parts["name"]))):
        mark = columns.key(parts["mark"].partition("-")[0])
        if mark in _CODES or mark.isdigit():
            return _Column(field, _CODES.get(mark, ""))
    return None


class _Table(NamedTuple):
    grid: Grid
    rows_above: int
    header: Line | None
    columns: dict[int, _Column]


def _candidates(grid: Grid) -> Iterator[_Table]:
    lines = header.top(grid)
    widest = max((sum(map(bool, line.cells)) for line in lines if isinstance(line, Line)), default=0)
    for above, line in enumerate(lines):
        if isinstance(line, Line) and _URI.fullmatch(line.cells[0]) and len(line.cells) > 1 and not above:
            yield _Table(grid, 0, None, {0: _Column("uri"), 1: _Column("tag")})  # as Annif has it
        elif isinstance(line, Line):
            known = {at: column for at, cell in enumerate(line.cells) if (column := _column(cell))}
            # Below the top of a plain list, "Name" or "English" is a term and no heading.
            is_alone = not above and widest == 1 and not any(column.language for column in known.values())
            is_header = is_alone or sum(map(bool, line.cells)) > 1
            if is_header and any(column.field == "tag" for column in known.values()):
                yield _Table(grid, above + 1, line, known)
                return


def find(grids: Sequence[Grid]) -> _Table | None:
    found = [table for grid in grids for table in _candidates(grid)]
    if len(sheets := {table.grid.sheet for table in found}) > 1:
        names = " and ".join(map(repr, sorted(map(str, sheets))))
        raise InvalidInput(f"The sheets {names} each hold terms. Keep one, or choose it with --sheet.")
    return max(
        found, key=lambda one: (len(one.columns), len(one.header.cells) if one.header else 0), default=None
    )


def _lines(grid: Grid, rows_above: int = 0) -> Iterator[Line]:
    for number, line in enumerate(grid.lines()):
        if number >= rows_above:
            if isinstance(line, BadRow):
                raise InvalidInput(f"{line.where}: {line.cause}.")
            yield line


def _checked(where: str, fields: dict[str, object]) -> TermRecord:
    try:
        return validated(TermRecord, fields)
    except InvalidInput as error:
        raise InvalidInput(f"{where}: {error}.") from None


def single_column(grids: Sequence[Grid]) -> list[TermRecord]:
    """A list without a heading, which no separator may split."""
    for grid in grids:
        for line in header.top(grid):
            if isinstance(line, Line) and sum(map(bool, line.cells)) > 1:
                raise InvalidInput(
                    f"{line.where}: it has several cells, and no heading says which holds the term. "
                    "Add a header such as term,synonyms,broader,uri, or save a plain list as .txt."
                )
    return [_checked(line.where, {"tag": unguard("".join(line.cells))}) for line in _lines(grids[0])]


def read(table: _Table, language: str) -> list[TermRecord]:
    """A term is offered as the column without a language has it, else in `language`, else as first given."""
    heading = table.header.cells if table.header else None
    lines = [line for line in _lines(table.grid, table.rows_above) if line.cells != heading]
    rows = [_cells(line, table) for line in lines]
    tags = [_tag(row, language) for row in rows]
    named = {
        fold(cell): tag
        for row, tag in zip(rows, tags, strict=True)
        for column, cells in row.items()
        if column.field in ("id", "uri", "tag")
        for cell in cells
    } | {fold(tag): tag for tag in tags}
    listed = (
        cell
        for row in rows
        for column in row
        if column.field in ("synonyms", "broader")
        for cell in row[column]
    )
    # Headings such as "Art, Modern" hold commas, so another separator goes first.
    separators = ";|；" if any(re.search("[;|；]", cell) for cell in listed) else ",，、"
    records = []
    for line, row, tag in zip(lines, rows, tags, strict=True):
        if not tag:
            if any(column.field != "id" for column in row):
                raise InvalidInput(f"{line.where}: it has no term. Give one, or delete the row.")
            continue
        names: dict[str, list[str]] = defaultdict(list)
        broader, fields = list[str](), dict[str, object](tag=tag)
        for (field, its_language), cells in row.items():
            parts = [
                one
                for cell in cells
                for one in ([cell] if fold(cell) in named else tagcell.split(cell, separators))
            ]
            if field in ("tag", "synonyms"):
                names[its_language] += parts if field == "synonyms" else cells[: None if its_language else 0]
            elif field == "broader":
                broader += [
                    named.get(fold(part)) or named.get(fold(part.strip("<>.")), part) for part in parts
                ]
            elif field == "looks" or field == "uri" or _URI.fullmatch(cells[0]):
                fields.setdefault("looks" if field == "looks" else "uri", cells[0])
        fields |= {"synonyms": names.pop("", []), "labels": names, "broader": broader}
        records.append(_checked(line.where, fields))
    return records


def _cells(line: Line, table: _Table) -> dict[_Column, list[str]]:
    if table.header and not table.grid.sheet and any(line.cells[len(table.header.cells) :]):
        raise InvalidInput(
            f"{line.where}: it has more cells than the header. Quote those that hold the separator."
        )
    cells = defaultdict(list)
    for at, column in table.columns.items():
        if at < len(line.cells) and (cell := line.cells[at]) and not tagcell.is_gap(cell):
            cells[column].append(uri[1] if (uri := _URI.fullmatch(cell)) else unguard(cell))
    return cells


def _tag(row: dict[_Column, list[str]], language: str) -> str:
    labels = {column.language: cells[0] for column, cells in row.items() if column.field == "tag"}
    return labels.get("") or labels.get(language) or next(iter(labels.values()), "")
