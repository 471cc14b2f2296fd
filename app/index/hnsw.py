"""An HNSW graph over projected vectors, which proposes rows for exact ranking. Not thread-safe."""

from pathlib import Path
from typing import Self

import hnswlib
import numpy as np
from scipy.linalg import eigh

from app.runtime.arrays import Floats, Ints

DIMENSIONS = 256
LINKS = 16
BUILD_EFFORT = 100
# A search widens as the graph grows. Tuned on a million generated keyframes.
ROWS_PER_EFFORT, MOST_EFFORT = 800, 2_000
SETTLED = 50_000  # a projection fitted at this size is not fitted again for growth alone

# What `Hnsw.stamps` holds for a row that is not live.
ABSENT = 0
DELETED = -1
ERASED = -2


class Hnsw:
    """Labels are the vector store's rows, so a row that is used again takes over its tombstone."""

    def __init__(self, axes: Floats, fitted_at: int) -> None:
        self._axes, self._fitted_at = axes, fitted_at
        self._graph = hnswlib.Index("l2", axes.shape[1])
        self._graph.set_num_threads(1)
        self.stamps: Ints = np.zeros(0, np.int64)
        """The vector store's stamp of each row when it was added."""

    @classmethod
    def fit(cls, sample: Floats, size: int) -> Self:
        """An empty index, for `size` vectors like `sample`, along their principal axes."""
        width = sample.shape[1]
        kept = [max(width - DIMENSIONS, 0), width - 1]
        centred = sample - sample.mean(axis=0)
        index = cls(eigh(centred.T @ centred, subset_by_index=kept)[1], size)
        index._graph.init_index(size, M=LINKS, ef_construction=BUILD_EFFORT)
        return index

    def __len__(self) -> int:
        return int(np.count_nonzero(self.stamps > 0))

    def outgrown(self, size: int) -> bool:
        return self._fitted_at < SETTLED and size > 4 * self._fitted_at

    def mostly_tombstones(self) -> bool:
        return bool(2 * len(self) <= self._graph.element_count)

    def reconcile(self, stamps: Ints) -> Ints:
        """Deletes the rows whose stamp has changed, and returns the rows that are yet to be added."""
        if len(stamps) > len(self.stamps):
            self.stamps = np.pad(self.stamps, (0, len(stamps) - len(self.stamps)), constant_values=ABSENT)
        changed = np.flatnonzero(self.stamps != stamps)
        self._delete(changed[self.stamps[changed] > 0], DELETED)
        return changed[stamps[changed] > 0]

    def add(self, rows: Ints, stamps: Ints, vectors: Floats) -> None:
        needed = self._graph.element_count + np.count_nonzero(self.stamps[rows] == ABSENT)
        if needed > self._graph.max_elements:
            self._graph.resize_index(needed + needed // 8)
        self._graph.add_items(vectors @ self._axes, rows)
        self.stamps[rows] = stamps

    def candidates(self, vectors: Floats, count: int) -> Ints:
        """Raises RuntimeError when the graph reaches too few rows, as among masses of duplicates."""
        self._graph.set_ef(max(count, min(self._graph.element_count // ROWS_PER_EFFORT, MOST_EFFORT)))
        rows: Ints = self._graph.knn_query(vectors @ self._axes, k=min(count, len(self)))[0].astype(np.int64)
        return rows

    def erase(self, limit: int) -> bool:
        """Overwrites up to `limit` deleted vectors, which hnswlib would keep. True if there were any.

        Each gets its nearest live neighbour's vector, so that paths through it still lead somewhere.
        """
        rows = np.flatnonzero(self.stamps == DELETED)[:limit]
        for row in rows:
            self._graph.unmark_deleted(row)
            vector = self._graph.get_items([row])
            self._graph.mark_deleted(row)
            self._graph.add_items(self._graph.get_items(self._graph.knn_query(vector)[0][0]), [row])
            self._delete(np.array([row]), ERASED)
        return len(rows) > 0

    def save(self, folder: Path) -> None:
        np.savez(folder / "index.npz", axes=self._axes, fitted_at=self._fitted_at, stamps=self.stamps)
        path = folder / "index.hnsw"
        self._graph.save_index(str(path))
        if path.stat().st_size != self._graph.index_file_size():  # hnswlib reports no failure
            raise OSError(f"{path} was written only in part. Is the disk full?")

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        if not (folder / "index.npz").exists():
            return None
        with np.load(folder / "index.npz") as saved:
            index = cls(saved["axes"], int(saved["fitted_at"]))
            index.stamps = saved["stamps"]
        index._graph.load_index(str(folder / "index.hnsw"))
        return index

    def _delete(self, rows: Ints, state: int) -> None:
        for row in rows.tolist():
            self._graph.mark_deleted(row)
        self.stamps[rows] = state
