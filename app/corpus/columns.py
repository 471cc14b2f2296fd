"""Arrays that grow at the end, and the two ways in which the corpus reads them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from app.arrays import Floats, Ints


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index of every range, beside the position of its range."""
    lengths = stops - starts
    positions = np.repeat(np.arange(len(lengths)), lengths)
    return positions, np.arange(len(positions)) + (stops - np.cumsum(lengths))[positions]


def places(positions: Ints) -> Ints:
    """For the rising positions that `spans` gives, how far into its range each entry lies."""
    into: Ints = np.arange(len(positions)) - positions.searchsorted(positions)
    return into


def tally(ids: Ints, weights: Floats | Ints | None = None) -> tuple[Ints, Floats]:
    """The distinct ids in rising order, each with the sum of its (positive) weights."""
    if len(ids) and len(ids) * 20 > ids.max():  # dense enough that counting beats sorting
        sums = np.bincount(ids, weights)
        found = np.flatnonzero(sums > 0)
        return found, sums[found].astype(float)
    found, inverse = np.unique(ids, return_inverse=True)
    return found, np.bincount(inverse, weights).astype(float)


class Tally(NamedTuple):
    """Distinct ids in rising order, with the sum of each one's weights and the place of its first use."""

    ids: Ints
    sums: Floats
    firsts: Ints

    @classmethod
    def of(cls, used: Ints, weights: Floats | None = None) -> "Tally":
        ids, sums = tally(used, weights)
        firsts = np.full(len(ids), len(used))
        np.minimum.at(firsts, ids.searchsorted(used), np.arange(len(used)))
        return cls(ids, sums, firsts)

    def best(self, most: int) -> Ints:
        """Positions of the largest sums; among equals, the one used first."""
        sums = self.sums.astype(np.float32)
        at = (
            np.flatnonzero(sums >= np.partition(sums, -most)[-most])
            if len(sums) > most
            else np.arange(len(sums))
        )
        best: Ints = at[np.lexsort((self.firsts[at], -sums[at]))[:most]]
        return best


def look_up(keys: Ints, values: Floats, wanted: Ints) -> Floats:
    """The value of each wanted key, or 0. `keys` are sorted."""
    if not len(keys):
        return np.zeros(len(wanted))
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], 0.0)


class Column:
    def __init__(self, dtype: DTypeLike) -> None:
        self._buffer = np.zeros(0, dtype)
        self._length = 0

    @property
    def values(self) -> NDArray:  # type: ignore[type-arg]
        return self._buffer[: self._length]

    def extend(self, values: ArrayLike) -> None:
        added = np.asarray(values, self._buffer.dtype)
        length = self._length + len(added)
        if length > len(self._buffer):
            self._buffer = np.concatenate([self.values, np.zeros(len(added) + length // 8, added.dtype)])
        self._buffer[self._length : length] = added
        self._length = length


class Ragged:
    """A list of 32-bit ids for each row: a sparse matrix by rows."""

    def __init__(self) -> None:
        self._ids = Column(np.uint32)
        self._bounds = Column(np.int64)
        self._bounds.extend([0])

    def extend(self, ids: ArrayLike, lengths: list[int]) -> None:
        self._bounds.extend(self._bounds.values[-1] + np.cumsum(lengths))
        self._ids.extend(ids)

    def lengths(self, rows: Ints) -> Ints:
        lengths: Ints = self._bounds.values[rows + 1] - self._bounds.values[rows]
        return lengths

    def take(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every id of every row, beside the position of its row in `rows`."""
        positions, at = spans(self._bounds.values[rows], self._bounds.values[rows + 1])
        return positions, self._ids.values[at].astype(np.int64)
