"""Arrays that grow at the end."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from app.corpus.ids import spans
from app.runtime.arrays import Ints


class Column:
    def __init__(self, dtype: DTypeLike) -> None:
        self._buffer = np.zeros(0, dtype)
        self._length = 0

    @property
    def values(self) -> NDArray[Any]:
        return self._buffer[: self._length]

    def item(self, row: int) -> Any:
        return self._buffer.item(row)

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

    def extend(self, ids: ArrayLike, lengths: ArrayLike) -> None:
        self._bounds.extend(self._bounds.values[-1] + np.cumsum(lengths))
        self._ids.extend(ids)

    def lengths(self, rows: Ints) -> Ints:
        lengths: Ints = self._bounds.values[rows + 1] - self._bounds.values[rows]
        return lengths

    def take(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every id of every row, beside the position of its row in `rows`."""
        positions, at = spans(self._bounds.values[rows], self._bounds.values[rows + 1])
        return positions, self._ids.values[at].astype(np.int64)
