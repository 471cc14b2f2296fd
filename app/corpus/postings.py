"""Which rows hold each id: a sparse matrix by columns, that can be cut off at any row."""

import numpy as np

from app.arrays import Ints
from app.corpus.columns import places, spans

_ROW_BITS = 31
ALL_ROWS = (1 << _ROW_BITS) - 1
_SMALL = 200_000  # entries that a write may shift without being felt


def _keys(ids: Ints, rows: Ints) -> Ints:
    keys: Ints = np.sort(ids.astype(np.int64) << _ROW_BITS | rows)
    return keys


def _merged(keys: Ints, added: Ints) -> Ints:
    return np.insert(keys, keys.searchsorted(added), added)


class Postings:
    """Entries are sorted `id << 31 | row`, so a count before any row is two binary searches.

    Writes go to a small tail and a list of tombstones, which are folded in when they have grown.
    """

    def __init__(self) -> None:
        self._base: Ints = np.zeros(0, np.int64)
        self._tail: Ints = self._base
        self._gone: Ints = self._base

    def add(self, ids: Ints, rows: Ints) -> None:
        self._tail = _merged(self._tail, _keys(ids, rows))
        self._settle()

    def remove(self, ids: Ints, rows: Ints) -> None:
        self._gone = _merged(self._gone, _keys(ids, rows))
        self._settle()

    def _settle(self) -> None:
        if len(self._tail) + len(self._gone) > _SMALL + len(self._base) // 50:
            self.compact()

    def compact(self) -> None:
        keys = _merged(self._base, self._tail)
        if len(self._gone):
            repeats = places(self._gone)
            keys = np.delete(keys, keys.searchsorted(self._gone) + repeats)
        self._base = keys
        self._tail = self._gone = np.zeros(0, np.int64)

    def count(self, ids: Ints, before: int = ALL_ROWS) -> Ints:
        first = ids << _ROW_BITS
        counts = np.zeros(len(ids), np.int64)
        for keys, sign in ((self._base, 1), (self._tail, 1), (self._gone, -1)):
            if len(keys):
                counts += sign * (keys.searchsorted(first | before) - keys.searchsorted(first))
        return counts

    def rows(self, ids: Ints, before: int = ALL_ROWS) -> tuple[Ints, Ints]:
        """The rows of each id, beside its position in `ids`. Removed rows may be among them."""
        first = ids << _ROW_BITS
        positions, rows = [], []
        for keys in (self._base, self._tail):
            position, at = spans(keys.searchsorted(first), keys.searchsorted(first | before))
            positions.append(position)
            rows.append(keys[at] & ALL_ROWS)
        return np.concatenate(positions), np.concatenate(rows)
