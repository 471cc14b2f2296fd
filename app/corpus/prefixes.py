"""Finds tags by how they, or their later words, begin, accents aside."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from app.corpus.ids import distinct_ids
from app.language.tags import unaccented
from app.runtime.arrays import Ints

_OPENING = 16  # bytes
_MOST_RECENT = 20_000
_MOST_WORDS = 8
_LATER_WORD = regex.compile(
    r"""(?<=[^\p{L}\p{M}\p{N}'’]) [\p{L}\p{N}]
    | (?<=['’]) \p{L} (?=\p{L}{2})  # l'algèbre, but not it's
    | (?<=.) \p{Han}  # without spaces, a word may begin at any of these
    | (?<=[^\p{Katakana}\p{M}ー]) \p{Katakana}""",
    regex.VERBOSE,
)


def _from_later_words(tag: str) -> list[str]:
    """What is left of a tag from each word after the first."""
    if tag.isascii() and tag.isalnum():
        return []
    return [tag[word.start() :] for word in islice(_LATER_WORD.finditer(tag), _MOST_WORDS)]


class _Run(NamedTuple):
    """Ids in the order of their texts' first bytes."""

    openings: NDArray[np.bytes_]
    ids: Ints

    @classmethod
    def of(cls, texts: Sequence[str], ids: Ints) -> "_Run":
        openings = np.array([text.encode() for text in texts], f"S{_OPENING}")
        order = openings.argsort()
        return cls(openings[order], ids[order].astype(np.uint32))

    def merged(self, other: "_Run") -> "_Run":
        at = self.openings.searchsorted(other.openings)
        return _Run(np.insert(self.openings, at, other.openings), np.insert(self.ids, at, other.ids))

    def starting_with(self, opening: bytes) -> Ints:
        least, most = np.array([opening, opening.ljust(_OPENING, b"\xff")], self.openings.dtype)[:, None]
        return self.ids[self.openings.searchsorted(least)[0] : self.openings.searchsorted(most, "right")[0]]


class _Index:
    """New texts go into the shorter of two runs, so that a write shifts little."""

    def __init__(self) -> None:
        self._settled = self._recent = _Run.of([], np.zeros(0, np.uint32))

    def add(self, texts: Sequence[str], ids: Ints) -> None:
        self._recent = self._recent.merged(_Run.of(texts, ids))
        if len(self._recent.ids) > _MOST_RECENT + len(self._settled.ids) // 50:
            self._settled, self._recent = self._settled.merged(self._recent), _Run.of([], ids[:0])

    def starting_with(self, opening: bytes) -> Ints:
        return np.concatenate([run.starting_with(opening) for run in (self._settled, self._recent)])


class Prefixes:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._starts, self._later_words = _Index(), _Index()

    def add(self, ids: Ints) -> None:
        tags = [unaccented(self._texts[one]) for one in ids.tolist()]
        later = list(map(_from_later_words, tags))
        self._starts.add(tags, ids)
        self._later_words.add(
            [rest for rests in later for rest in rests], ids.repeat(np.fromiter(map(len, later), np.int64))
        )

    def starting_with(self, prefix: str, inner: bool = False) -> Ints:
        """The ids, in rising order, of the tags that begin with a folded prefix.

        If `inner`, of those that have it from the start of a later word.
        """
        plain = unaccented(prefix)
        opening = plain.encode()
        found = (self._later_words if inner else self._starts).starting_with(opening)
        if len(opening) > _OPENING:
            tags = (unaccented(self._texts[one]) for one in found.tolist())
            rests = (_from_later_words(tag) if inner else [tag] for tag in tags)
            found = found.compress([any(rest.startswith(plain) for rest in one) for one in rests])
        return distinct_ids(found).astype(np.int64)
