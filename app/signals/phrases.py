"""The phrases of a text that could be tags."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import NamedTuple

import regex

from app.language.tags import fold
from app.language.text import TOKEN, characters, is_spaceless

_JOINER = regex.compile(r"[-./&+'’・·_]?|\.? +| ?& ?")
"""What may stand between two words of one name."""
_HASHTAG = regex.compile(r"(?<![\w&/])#([\w\p{M}]*\p{L}[\w\p{M}]*)")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|_")
_LONGEST_CLAUSE = 9
_LONGEST_SPACELESS = 12


class Phrase(NamedTuple):
    spelling: str
    start: int
    """The number of words before it."""
    length: int
    breaks: int = 0
    """Punctuation marks between its words that end a clause."""
    opens: bool = False
    """Whether it begins a clause."""
    closes: bool = False
    capitals: float = 0
    """The share of its words that begin with a capital."""
    shouts: float = 0
    """The share of its words that are all capitals."""
    name_edges: int = 0
    """At how many of its two ends a run of capitalised words ends."""
    clause: int = 0
    altered: bool = False
    """Whether punctuation or spaces were left out, or clauses were swapped."""


class Clauses:
    """A text's words, grouped by the punctuation between them."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", text)
        self._spans = [match.span() for match in TOKEN.finditer(self.text)]
        self.tokens = [self.text[start:stop] for start, stop in self._spans]
        self._gaps = [self.text[a[1] : b[0]] for a, b in pairwise(self._spans)]
        self._opens = [True, *(gap != " " and not _JOINER.fullmatch(gap) for gap in self._gaps), True]
        self._capitals = [token[0].isupper() for token in self.tokens]
        changes = [True, *(one != other for one, other in pairwise(self._capitals)), True]
        self._name_ends = [opens or changed for opens, changed in zip(self._opens, changes, strict=True)]
        starts = [at for at, opens in enumerate(self._opens) if opens]
        self.bounds = list(pairwise(starts)) if self.tokens else []

    def written(self, start: int, stop: int) -> str:
        return self.text[self._spans[start][0] : self._spans[stop - 1][1]]

    def phrase(self, start: int, stop: int, spelling: str | None = None) -> Phrase:
        written = self.written(start, stop)
        return Phrase(
            spelling or written,
            start,
            stop - start,
            sum(self._opens[start + 1 : stop]),
            self._opens[start],
            self._opens[stop],
            sum(self._capitals[start:stop]) / (stop - start),
            sum(map(str.isupper, self.tokens[start:stop])) / (stop - start),
            (self._capitals[start] and self._name_ends[start])
            + (self._capitals[stop - 1] and self._name_ends[stop]),
            sum(self._opens[: start + 1]),
            spelling not in (None, written),
        )

    def stretches(self, longest: int) -> Iterator[tuple[int, int]]:
        """Runs of up to `longest` words inside one clause."""
        for first, last in self.bounds:
            for start in range(first, last):
                for stop in range(start + 1, min(start + longest, last) + 1):
                    yield start, stop

    def short_clauses(self) -> Iterator[str]:
        return (self.written(start, stop) for start, stop in self.bounds if stop - start <= 5)

    def names(self) -> Iterator[str]:
        """Runs of capitalised words, other than a lone word that begins a clause."""
        ends = [at for at, ends in enumerate(self._name_ends) if ends] if self.tokens else []
        for start, stop in pairwise(ends):
            if self._capitals[start] and self._opens[start] < stop - start <= 4:
                yield self.written(start, stop)

    def plausible(self) -> Iterator[Phrase]:
        """Phrases that someone might take as a tag although nobody has yet."""
        for start, stop in self.stretches(4):
            yield self.phrase(start, stop)
            if any(gap not in ("", " ") for gap in self._gaps[start : stop - 1]):
                yield self.phrase(start, stop, " ".join(self.tokens[start:stop]))
        for at, (start, stop) in enumerate(self.bounds):
            if stop - start <= _LONGEST_CLAUSE:
                yield self.phrase(start, stop)
            if at and stop <= 2 * _LONGEST_CLAUSE:
                yield self.phrase(0, stop)
        for one, other in permutations(self.bounds[:3], 2):  # "Artist - Song" gives "artist song"
            if one[1] - one[0] + other[1] - other[0] <= _LONGEST_CLAUSE:
                joined = f"{self.written(*one)} {self.written(*other)}"
                yield self.phrase(*one, joined)._replace(length=len(joined.split()), breaks=1 + (one > other))
        if self.tokens:
            yield self.phrase(0, len(self.tokens), self.text.partition(" #")[0].strip())

    def possible(self) -> Iterator[Phrase]:
        """Phrases that are worth offering only if they are tags already."""
        for start, token in enumerate(self.tokens):
            for stop in range(start + 2, min(start + 5, len(self.tokens)) + 1):
                yield self.phrase(start, stop, " ".join(self.tokens[start:stop]))
                if stop - start <= 3:
                    yield self.phrase(start, stop, "".join(self.tokens[start:stop]))
            if len(parts := _HUMP.split(token)) > 1:
                yield self.phrase(start, start + 1, " ".join(parts))
            yield from (self.phrase(start, start + 1, part) for part in spaceless_parts(token))


def spaceless_parts(token: str) -> Iterator[str]:
    """Where a script has no spaces, any run of characters may be a word."""
    if is_spaceless(token):
        parts = characters(token)
        for start in range(len(parts)):
            for stop in range(start + 2, min(start + _LONGEST_SPACELESS, len(parts)) + 1):
                yield "".join(parts[start:stop])


def hashtags(text: str) -> dict[str, str]:
    """Each folded hashtag with its spelling."""
    return {fold(name): name for name in _HASHTAG.findall(text) if len(name) <= 100}
