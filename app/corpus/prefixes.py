"""Finds tags by how they begin, accents aside."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.language.tags import unaccented
from app.runtime.arrays import Ints

_OPENING = 16  # bytes
_MOST_RECENT = 20_000


class _Run(NamedTuple):
    """Ids in the order of their tags' first bytes."""

    openings: NDArray[np.bytes_]
    ids: Ints

    @classmethod
    def of(cls, tags: Sequence[bytes], ids: Ints) -> "_Run":
        openings = np.array(tags, f"S{_OPENING}")
        order = openings.argsort()
        return cls(openings[order], ids[order].astype(np.uint32))

    def merged(self, other: "_Run") -> "_Run":
        at = self.openings.searchsorted(other.openings)
        return _Run(np.insert(self.openings, at, other.openings), np.insert(self.ids, at, other.ids))

    def starting_with(self, opening: bytes) -> Ints:
        least, most = np.array([opening, opening.ljust(_OPENING, b"\xff")], self.openings.dtype)[:, None]
        return self.ids[self.openings.searchsorted(least)[0] : self.openings.searchsorted(most, "right")[0]]


class Prefixes:
    """New tags go into the shorter of two runs, so that a write shifts little."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._settled = self._recent = _Run.of([], np.zeros(0, np.uint32))

    def add(self, ids: Ints) -> None:
        added = _Run.of([unaccented(self._texts[one]).encode() for one in ids.tolist()], ids)
        self._recent = self._recent.merged(added)
        if len(self._recent.ids) > _MOST_RECENT + len(self._settled.ids) // 50:
            self._settled, self._recent = self._settled.merged(self._recent), _Run.of([], ids[:0])

    def starting_with(self, prefix: str) -> Ints:
        """The ids, in rising order, of the tags that begin with a folded prefix."""
        plain = unaccented(prefix)
        opening = plain.encode()
        found = np.concatenate([run.starting_with(opening) for run in (self._settled, self._recent)])
        if len(opening) > _OPENING:
            found = found.compress([unaccented(self._texts[one]).startswith(plain) for one in found.tolist()])
        return np.sort(found).astype(np.int64)
