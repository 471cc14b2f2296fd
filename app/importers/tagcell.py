"""Several tags in one cell. `split` undoes `join` exactly."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from app.importers.spreadsheet import GAPS

SEPARATORS = ",;|，；、"
NO_TAGS = "[]"
"""Clears a stored video's tags. An empty cell may only be unfilled, so it keeps them."""
_NEEDS_QUOTES = re.compile(rf'[{SEPARATORS}"\n]|^[\[{{#]')
_NOTHING = {*map(str.lower, GAPS), "na", "n.a.", "(null)", "(none)", "nil", "undefined", "--", "–", "—"}


def is_gap(cell: str) -> bool:
    """Whether a whole cell only says that there are no tags."""
    return cell.lower() in _NOTHING


def join(tags: Iterable[str]) -> str:
    return ", ".join(
        '"' + tag.replace('"', '""') + '"' if _NEEDS_QUOTES.search(tag) or is_gap(tag) else tag
        for tag in tags
    )


def split(cell: str, separators: str) -> list[str]:
    """The tags between any of `separators` or line breaks. Double quotes keep a tag whole."""
    if is_gap(cell):
        return []
    if (listed := _list_literal(cell)) is not None:
        return listed
    if cell.startswith("{") and cell.endswith("}"):  # a PostgreSQL array
        cell, separators = cell[1:-1].replace('\\"', '""'), ","
    tags = []
    for quoted, bare in _item(separators).findall(cell):
        if bare.startswith("#"):
            tags += re.split(r"\s(?=#)", bare)
        elif bare.strip() not in GAPS:
            tags.append(bare.strip() or quoted.replace('""', '"'))
    return [tag for tag in tags if tag]


class SeparatorEvidence:
    """A column's separator is the one mark that stands in every cell that has any."""

    def __init__(self) -> None:
        self._everywhere = set(SEPARATORS)
        self._first_seen: dict[str, str] = {}

    def add(self, where: str, cell: str) -> None:
        if _list_literal(cell) is not None:
            return
        if '"' in cell:
            cell = _item(SEPARATORS).sub("", cell)
        if marks := {mark for mark in SEPARATORS if mark in cell}:
            self._everywhere &= marks
            for mark in sorted(marks):
                self._first_seen.setdefault(mark, where)

    def separator(self) -> str:
        if not self._first_seen:
            return ","
        if len(self._everywhere) == 1:
            return next(iter(self._everywhere))
        seen = " or by ".join(f"'{mark}' ({where})" for mark, where in self._first_seen.items())
        raise ValueError(
            f"Tags could be separated by {seen}. Say which with --tag-separator; "
            f"'{''.join(self._first_seen)}' splits at each of them."
        )


@cache
def _item(separators: str) -> re.Pattern[str]:
    ends = re.escape(separators) + r"\n"
    return re.compile(rf' *+(?:"((?:[^"]|"")*+)" *?(?=[{ends}]|$)|([^{ends}]+))')


def _list_literal(cell: str) -> list[str] | None:
    """A list as JSON or pandas writes it."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    if cell.lower() == "[none]":  # how exports of YouTube's trending lists say so
        return []
    for load in (json.loads, _python_list):
        with (
            suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")  # about backslashes in what only looks like Python
            listed = load(cell)
            if isinstance(listed, list):
                tags = [tag for tag in listed if tag is not None and tag == tag]
                if all(isinstance(tag, str) for tag in tags):
                    return list(map(str, tags))
    return None


def _python_list(cell: str) -> list[object] | None:
    """Without the bare `nan` that pandas leaves for a gap."""
    parsed = ast.parse(cell, mode="eval").body
    if not isinstance(parsed, ast.List):
        return None
    return [ast.literal_eval(item) for item in parsed.elts if getattr(item, "id", None) != "nan"]
