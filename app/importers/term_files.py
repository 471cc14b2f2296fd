"""Picks the reader for a vocabulary's file: a plain list, a table or SKOS."""

import re
import zipfile
from pathlib import Path

from app.errors import InvalidInput
from app.importers import files, grids, term_tables
from app.importers.options import Options
from app.vocabulary.term_records import TermRecord, merged
from app.vocabulary.wordlist import terms_in

MOST_BYTES = 128 << 20
_XML = re.compile(r"<(?:\?xml|!DOCTYPE|!--|\w+:RDF|RDF)")
_TURTLE = re.compile(r"^\s*(?:@prefix\s|@base\s|PREFIX\s+\S*:|<\S+>[ \t]+<\S+>\s)", re.MULTILINE)
_TABLE_SUFFIXES = {".csv", ".tsv"}


def read(path: Path, options: Options, language: str) -> list[TermRecord]:
    """All of a file's terms, or an error. `language` chooses among a term's labels the one to offer."""
    with files.refusing(path):
        records = merged(_records(path, options, language))
    if not records:
        raise InvalidInput(
            f"{path}: it holds no terms. Give one a line or a row, or concepts with skos:prefLabel."
        )
    return records


def _records(path: Path, options: Options, language: str) -> list[TermRecord]:
    if files.starts_with(path, b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive, grids.sheets(path, archive, options) as sheets:
            table = term_tables.find(sheets)
            return term_tables.read(table, language) if table else term_tables.single_column(sheets[:1])
    if files.starts_with(path, b"\xd0\xcf\x11\xe0"):
        raise InvalidInput(f"{path}: it is an old or password-protected workbook. Save it as xlsx or CSV.")
    with files.open_text(path, options) as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise InvalidInput(f"{path}: a vocabulary's file may have {MOST_BYTES >> 20} MiB. Shorten it.")
    if "\0" in text[:16]:
        raise InvalidInput(f"{path}: {files.WRONG_ENCODING}.")
    start = text[: 1 << 16].lstrip()
    if (is_xml := _XML.match(start)) or _TURTLE.search(start):
        from app.importers import skos  # its library is slow to load

        return skos.read(text, "xml" if is_xml else "turtle", str(path), language)
    if re.match(r'\[?\s*[{\[]\s*"', start):
        raise InvalidInput(f"{path}: it is JSON. Give a list, a table, or SKOS as Turtle or RDF/XML.")
    is_table = not _TABLE_SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes)
    # A bar is part of a plain list's lines.
    splits = grids.delimited(path, options)[: None if is_table else -1]
    table = term_tables.find(splits)
    if table and (is_table or (table.rows_above <= 1 and len(table.columns) > 1) or "\t" in start):
        return term_tables.read(table, language)
    if is_table or "\t" in start.partition("\n")[0].strip():
        return term_tables.single_column(splits)
    return [TermRecord.of(term) for term in terms_in(text, path)]
