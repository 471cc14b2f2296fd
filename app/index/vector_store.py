"""Every held video's vectors, as rows of one matrix. Not thread-safe: the keyframe index locks around it."""

import json
import sys
from bisect import bisect_left, insort
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from app.runtime.arrays import Floats, Ints

SCALE = 32767  # unit vectors are kept as int16: finer than float16, and far quicker to widen


class StoredVectors(NamedTuple):
    """Sorts by time, then by id."""

    time: float
    video_id: str
    owner: str
    shared: bool
    rows: tuple[int, ...]


class VectorStore:
    def __init__(self, dimensions: int) -> None:
        self.videos: dict[str, StoredVectors] = {}
        self.video_ids: list[str] = []
        """The video in each row; empty where the row is free."""
        self.stamps: Ints = np.zeros(0, np.int64)
        """For each row of a shared video, a number that changes with its content; otherwise 0."""
        self._matrix = np.zeros((0, dimensions), np.int16)
        self._clock = 0
        self._free: list[int] = []
        self._by_owner: dict[str, list[StoredVectors]] = {}
        self._timeline: tuple[Floats, Ints] | None = None

    def vectors(self, rows: Ints) -> Floats:
        return np.multiply(self._matrix[rows], np.float32(1 / SCALE), dtype=np.float32)

    def shared_rows(self) -> Ints:
        return np.flatnonzero(self.stamps)

    def shared_rows_before(self, time: float) -> Ints:
        """Oldest first."""
        if self._timeline is None:
            videos = sorted(held for held in self.videos.values() if held.shared)
            self._timeline = np.array([held.time for held in videos for _ in held.rows]), rows_of(videos)
        times, rows = self._timeline
        return rows[: np.searchsorted(times, time)]

    def newest_of(
        self, owner: str, count: int, exclude: str | None, before: float | None
    ) -> list[StoredVectors]:
        videos = self._by_owner.get(owner, [])
        end = len(videos) if before is None else bisect_left(videos, before, key=lambda held: held.time)
        newest = reversed(videos[max(end - count - 1, 0) : end])
        return list(islice((held for held in newest if held.video_id != exclude), count))

    def put(self, video_id: str, owner: str, shared: bool, time: float, vectors: Floats) -> None:
        """Holds `vectors` in place of the video's last ones. Unchanged rows keep their stamps."""
        values = np.rint(vectors * SCALE).astype(np.int16)
        old = self.videos.get(video_id)
        if old and old.shared == shared and np.array_equal(self._matrix[list(old.rows)], values):
            self._unlist(old)
            rows = list(old.rows)
        else:
            self.remove(video_id)
            rows = self._allocate(len(values))
            self._clock += 1
            self._matrix[rows], self.stamps[rows] = values, self._clock * shared
        if rows:
            self._list(StoredVectors(float(time), video_id, sys.intern(owner), bool(shared), tuple(rows)))

    def remove(self, video_id: str) -> None:
        if held := self.videos.get(video_id):
            self._unlist(held)
            self._matrix[list(held.rows)], self.stamps[list(held.rows)] = 0, 0
            self._free += held.rows

    def save(self, folder: Path) -> None:
        self._matrix.tofile(folder / "vectors.bin")
        np.save(folder / "stamps.npy", self.stamps)
        (folder / "videos.json").write_text(json.dumps([self._clock, list(self.videos.values())]))

    @classmethod
    def load(cls, folder: Path, dimensions: int) -> Self:
        store = cls(dimensions)
        store.stamps = np.load(folder / "stamps.npy")
        store.video_ids = [""] * len(store.stamps)
        store._clock, videos = json.loads((folder / "videos.json").read_text())
        videos.sort(reverse=True)
        while videos:
            time, video_id, owner, shared, rows = videos.pop()
            store._list(StoredVectors(time, video_id, sys.intern(owner), shared, tuple(rows)))
        store._free = [row for row, video_id in enumerate(store.video_ids) if not video_id]
        store._matrix = np.fromfile(folder / "vectors.bin", np.int16)
        store._matrix.resize((len(store.stamps), dimensions), refcheck=False)
        return store

    def _allocate(self, count: int) -> list[int]:
        if len(self._free) < count:
            size = len(self.stamps)
            extra = max(count, size // 16, 256)
            # In place, so that gigabytes never exist twice. No view of the matrix leaves this class.
            self._matrix.resize((size + extra, self._matrix.shape[1]), refcheck=False)
            self.stamps = np.pad(self.stamps, (0, extra))
            self.video_ids += [""] * extra
            self._free[:0] = reversed(range(size, size + extra))
        return [self._free.pop() for _ in range(count)]

    def _list(self, held: StoredVectors) -> None:
        self.videos[held.video_id] = held
        insort(self._by_owner.setdefault(held.owner, []), held)
        self._label(held, held.video_id)

    def _unlist(self, held: StoredVectors) -> None:
        videos = self._by_owner[held.owner]
        del self.videos[held.video_id], videos[bisect_left(videos, held)]
        if not videos:
            del self._by_owner[held.owner]
        self._label(held, "")

    def _label(self, held: StoredVectors, video_id: str) -> None:
        for row in held.rows:
            self.video_ids[row] = video_id
        self._timeline = None


def rows_of(videos: Iterable[StoredVectors]) -> Ints:
    return np.array([row for held in videos for row in held.rows], np.int64)
