"""Word lists: one term a line, `[*] term [| what it looks like] [> broader term, ...]`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from app.errors import InvalidInput
from app.language.tags import LONGEST_TAG, fold

STARTER_LISTS = sorted((Path(__file__).parent / "terms").glob("*.txt"))
MAX_CHARACTERS = 10_000_000


@dataclass(frozen=True)
class Term:
    tag: str
    looks: str
    """The words that the text tower is given: the tag, unless it needs explaining."""
    broader: tuple[str, ...]
    """Folded tags that fit wherever this one does."""
    everyday: bool
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """By language: what to offer, and then its synonyms."""
    cues: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """By language: phrases that point to the term, and are not offered."""
    uri: str = field(default="", compare=False)


def _text_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read the word list {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise InvalidInput(f"The word list {path} is not UTF-8 text. Save it as UTF-8.") from error


def read_lines(path: Path) -> list[str]:
    return _lines(_text_of(path), path)


def _lines(text: str, path: Path) -> list[str]:
    """Without blank ones and `# comments`."""
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(f"The word list {path} has over {MAX_CHARACTERS:,} characters. Shorten it.")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for number, line in enumerate(lines, 1):
        if "\0" in line or (len(line) > LONGEST_TAG and not line.startswith("# ")):
            raise InvalidInput(
                f"{path}, line {number}: give one term a line, in UTF-8 and up to {LONGEST_TAG} characters."
            )
    return [line for line in lines if fold(line) and not line.startswith("# ")]


def terms_in(text: str, path: Path) -> list[Term]:
    return list(map(_parse, _lines(text, path)))


def read_terms(files: Iterable[Path]) -> list[Term]:
    """The terms of some lists, in order. Of a repeated term, the first line counts."""
    terms: dict[str, Term] = {}
    for path in files:
        for term in terms_in(_text_of(path), path):
            terms.setdefault(fold(term.tag), term)
    return list(terms.values())


def _parse(line: str) -> Term:
    head, _, broader = line.removeprefix("* ").partition(" > ")
    tag, _, looks = head.lstrip("#").partition(" | ")
    return Term(tag, looks or tag, tuple(filter(None, map(fold, broader.split(",")))), line.startswith("* "))
