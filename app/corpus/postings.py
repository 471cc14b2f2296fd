"""Which rows hold each id: a sparse matrix by columns, that can be cut off at any row."""

from collections.abc import Iterable

import numpy as np

from app.corpus.columns import Column
from app.corpus.ids import places, positions_in, spans
from app.runtime.arrays import Ints

_ROW_BITS = 31
ALL_ROWS = (1 << _ROW_BITS) - 1
_SMALL = 200_000  # entries that a write may shift without being felt


def keys_of(ids: Ints, rows: Ints) -> Ints:
    return ids.astype(np.int64, copy=False) << _ROW_BITS | rows


def parts_of(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> _ROW_BITS, keys & ALL_ROWS


def _merged(keys: Ints, added: Ints) -> Ints:
    return np.insert(keys, keys.searchsorted(added), added)


class Postings:
    """Entries are sorted `id << 31 | row`, so a count before any row is two binary searches.

    Writes go to a small tail and a list of tombstones, which are folded in when they have grown.
    """

    def __init__(self, keys: Iterable[Ints]) -> None:
        self._tail: Ints = np.zeros(0, np.int64)
        self._gone: Ints = self._tail
        self._base: Ints = np.concatenate([self._tail, *keys])
        self._base.sort()

    def add(self, keys: Ints) -> None:
        self._tail = _merged(self._tail, np.sort(keys))
        self._settle()

    def remove(self, keys: Ints) -> None:
        self._gone = _merged(self._gone, np.sort(keys))
        self._settle()

    def _settle(self) -> None:
        if len(self._tail) + len(self._gone) > _SMALL + len(self._base) // 100:
            self._base = _merged(self._base, self._tail)
            if len(self._gone):
                self._base = np.delete(self._base, self._base.searchsorted(self._gone) + places(self._gone))
            self._tail = self._gone = np.zeros(0, np.int64)

    def count(self, ids: Ints, before: int = ALL_ROWS) -> Ints:
        counts = np.zeros(len(ids), np.int64)
        for keys, sign in ((self._base, 1), (self._tail, 1), (self._gone, -1)):
            if len(keys):
                starts, stops = _ranges(keys, ids, before)
                counts += sign * (stops - starts)
        return counts

    def rows(self, ids: Ints, before: int = ALL_ROWS) -> tuple[Ints, Ints]:
        """The rows of each id, beside its position in `ids`. Removed rows may be among them."""
        positions, at = spans(*_ranges(self._base, ids, before))
        found = self._base[at]
        if len(self._tail):
            later, at = spans(*_ranges(self._tail, ids, before))
            positions, found = np.concatenate([positions, later]), np.concatenate([found, self._tail[at]])
        return positions, found & ALL_ROWS


def _ranges(keys: Ints, ids: Ints, before: int) -> tuple[Ints, Ints]:
    bounds = positions_in(keys, ids[:, None] << _ROW_BITS | (0, before))
    return bounds[:, 0], bounds[:, 1]


class CountedPostings(Postings):
    """For ids that are small numbers. Their counts over all rows take no search."""

    def __init__(self, keys: Iterable[Ints]) -> None:
        super().__init__(keys)
        self._totals = Column(np.int32)
        self._count(self._base, 1)

    def add(self, keys: Ints) -> None:
        super().add(keys)
        self._count(keys, 1)

    def remove(self, keys: Ints) -> None:
        super().remove(keys)
        self._count(keys, -1)

    def _count(self, keys: Ints, step: int) -> None:
        ids = keys >> _ROW_BITS
        # The last total stays 0, and stands for every id beyond.
        self._totals.extend(np.zeros(max(ids.max(initial=0) + 2 - len(self._totals.values), 0)))
        np.add.at(self._totals.values, ids, np.int32(step))

    def count(self, ids: Ints, before: int = ALL_ROWS) -> Ints:
        if before != ALL_ROWS:
            return super().count(ids, before)
        return self._totals.values.take(ids, mode="clip").astype(np.int64)
