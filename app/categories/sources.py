"""Files that fill the repository: text to mine, query logs, tables of pairs and WordNet."""

import bz2
import csv
import gzip
import lzma
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from app.categories.pairs import Pair, Pattern
from app.errors import InvalidInput
from app.language.tags import fold
from app.vocabulary.wordlist import read_terms

LISTED = 8.0
"""The frequency of a pair that someone has listed: as good as eight visual matches in text."""
_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".dz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_LONGEST_PARAGRAPH = 1 << 20
MAX_ROWS = 5_000_000
_MAX_TABLE = 500_000_000  # characters
_COLUMNS = "instance", "category", "frequency"
_LONGEST_NAME = 200
_LEVELS = 3
_PEOPLE = "18"  # WordNet's lexicographer file


def lines_of(path: Path, errors: str = "strict") -> Iterator[str]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig", errors=errors) as file:
            yield from iter(lambda: file.readline(_LONGEST_PARAGRAPH), "")
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InvalidInput(f"Cannot read {path}: {error}. Check the file.") from error


def paragraphs_of(path: Path) -> Iterator[str]:
    """A stray byte in gigabytes of text is no reason to stop."""
    paragraph, size = [], 0
    for line in lines_of(path, errors="replace"):
        if "\0" in line:
            raise InvalidInput(f"{path} is not UTF-8 text. Give plain text, or a .gz, .bz2 or .xz of it.")
        paragraph.append(line)
        if (size := size + len(line)) >= _LONGEST_PARAGRAPH or line.isspace():
            yield "".join(paragraph)
            paragraph, size = [], 0
    yield "".join(paragraph)


def table_pairs(path: Path) -> list[Pair]:
    """Capitals mark the proper names. In a table without any, every instance may be one."""
    _check_size(path)
    found = list(_rows(path))
    return found if any(pair.proper for pair in found) else [pair._replace(proper=True) for pair in found]


def _check_size(path: Path) -> None:
    """Before any row is held, since a small compressed file can unpack to more than fits in memory."""
    size = 0
    for number, line in enumerate(lines_of(path), 1):
        if number > MAX_ROWS or (size := size + len(line)) > _MAX_TABLE:
            raise InvalidInput(f"{path} has over {MAX_ROWS:,} lines or {_MAX_TABLE:,} characters. Split it.")


def _rows(path: Path) -> Iterator[Pair]:
    """With commas, semicolons or tabs between the cells. A header may put the columns in another order."""
    first = next(filter(str.strip, lines_of(path)), None)
    if first is None:  # it would replace the pairs that the file gave before
        raise InvalidInput(f"{path} is empty. Export it again.")
    rows = csv.reader(
        lines_of(path), delimiter=max("\t;,", key=first.count), skipinitialspace=True, strict=True
    )
    filled = (row for row in rows if any(map(str.strip, row)) and not row[0].startswith("sep="))
    places = [0, 1, 2]
    try:
        for number, row in enumerate(filled):
            if number == 0 and "category" in (names := [fold(cell) for cell in row]):
                places = _places(names)
            else:
                yield _pair(*(row[place] if place < len(row) else "" for place in places))
    except (ValueError, csv.Error) as error:
        raise InvalidInput(
            f"{path}, line {rows.line_num}: {str(error)[:100]}. Give rows of instance,category,frequency, "
            "where the frequency is optional and written like 1200 or 2.5."
        ) from None


def _places(headings: list[str]) -> list[int]:
    """Of instance, category and frequency. Columns under other headings stand for the missing, in order."""
    others = (place for place in count() if place >= len(headings) or headings[place] not in _COLUMNS)
    return [headings.index(name) if name in headings else next(others) for name in _COLUMNS]


def _pair(instance: str, category: str, stated: str) -> Pair:
    names, frequency = (fold(instance), fold(category)), float(stated.strip() or LISTED)
    if not all(0 < len(name) <= _LONGEST_NAME and "\0" not in name for name in names):
        raise ValueError(f"a name is missing, holds NUL or has over {_LONGEST_NAME} characters")
    if not 0 < frequency < math.inf:
        raise ValueError(f"{stated} is not a number above 0")
    return Pair(*names, frequency, Pattern.TABLE.value, instance != instance.lower())


def vocabulary_pairs(files: Iterable[Path]) -> list[Pair]:
    """Each term of some word lists, under its broader terms."""
    return broader_pairs((term.tag, term.broader) for term in read_terms(files))


def broader_pairs(terms: Iterable[tuple[str, Iterable[str]]]) -> list[Pair]:
    return [
        Pair(fold(tag), fold(name), LISTED, Pattern.TABLE.value) for tag, broader in terms for name in broader
    ]


class _Synset(NamedTuple):
    words: list[str]
    parents: list[str]
    is_person: bool


def _synsets(folder: Path) -> dict[str, _Synset]:
    """The format is that of the manual page wndb(5)."""
    synsets = {}
    for fields in (line.split() for line in lines_of(folder / "data.noun") if not line.startswith(" ")):
        words = [word.replace("_", " ") for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        pointers = fields[5 + 2 * len(words) :][: 4 * int(fields[4 + 2 * len(words)])]
        parents = [pointers[at + 1] for at in range(0, len(pointers), 4) if pointers[at] in ("@", "@i")]
        synsets[fields[0]] = _Synset(words, parents, fields[1] == _PEOPLE)
    return synsets


def wordnet_pairs(folder: Path) -> Iterator[Pair]:
    """Each noun's commonest sense, under three levels of hypernyms. Each level counts half the one below."""
    try:
        synsets = _synsets(folder)
        for fields in (line.split() for line in lines_of(folder / "index.noun") if not line.startswith(" ")):
            instance, modality = fields[0].replace("_", " "), synsets[fields[-int(fields[2])]]
            # Its other names mislead: to WordNet, Columbia is a river and Google a search engine.
            proper = modality.is_person and instance not in modality.words
            if proper and " " not in instance:
                continue  # a bare surname is nearly always somebody else
            level = [modality]
            for height in range(_LEVELS):
                level = [synsets[parent] for synset in level for parent in synset.parents]
                for synset in level:
                    yield Pair(
                        instance, fold(synset.words[0]), LISTED / 2**height, Pattern.WORDNET.value, proper
                    )
    except (ValueError, LookupError):
        raise InvalidInput(f"{folder} is not a WordNet database. Give the folder with data.noun.") from None
