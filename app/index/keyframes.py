"""The vectors of stored keyframes, and the search for those that look like an upload's."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from app.encoders.base import Space
from app.index.exact import nearest_keyframes, nearest_videos
from app.index.hnsw import Hnsw
from app.index.matches import Match, VideoVectors
from app.index.vector_store import VectorStore
from app.runtime.arrays import Floats, Ints

NEIGHBOURS = 100
OWN_VIDEOS = 500
CANDIDATES = 400  # rows that the index proposes for each query
BACKLOG = 256  # new rows that are searched exactly before the index takes them in
BATCH = 32  # rows that the live index changes while searches wait
FIT_SAMPLE = 20_000
# In numbers rather than keyframes, since that is what a scan costs.
EXACT_NUMBERS = 4_000 * 768
REPLAY_NUMBERS = 20_000 * 768
_SPACE = "space.txt"


class KeyframeIndex:
    """Holds vectors of one space, for any number of threads.

    The vector store is the truth. The index only proposes rows; those that it lacks are searched exactly,
    so every write shows in the next search however far the index lags.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self._store = VectorStore(space.dimensions)
        self._index: Hnsw | None = None
        self._lock = threading.Lock()
        self._indexing = threading.Lock()

    def __len__(self) -> int:
        """The number of videos."""
        return len(self._store.videos)

    @property
    def lacks_index(self) -> bool:
        """Whether it is too large to be searched exactly, and has no index yet."""
        return self._index is None and self._needs_new_index()

    def put(self, videos: Iterable[VideoVectors]) -> None:
        """Replaces whatever was held for each video."""
        for video in videos:
            vectors = self._checked(video.vectors)
            with self._lock:
                self._store.put(video.video_id, video.owner, video.shared, video.time, vectors)

    def remove(self, video_ids: Iterable[str]) -> None:
        for video_id in video_ids:
            with self._lock:
                self._store.remove(video_id)

    def search(
        self, vectors: Floats, viewer: str, exclude: str | None = None, before: float | None = None
    ) -> tuple[list[list[Match]], list[list[Match]]]:
        """For each vector, the nearest shared keyframes, and the viewer's own videos, nearest first.

        With `before`, only older videos count, and the newest of them are searched without the index.
        """
        vectors = self._checked(vectors)
        if not len(vectors):
            return [], []
        with self._lock:
            if before is None:
                site = self._search_site(vectors, exclude)
            else:
                rows = self._store.shared_rows_before(before)[-REPLAY_NUMBERS // self.space.dimensions :]
                site = self._rank(vectors, rows, exclude)
            own = self._store.newest_of(viewer, OWN_VIDEOS, exclude, before)
            return site, nearest_videos(self.space, self._store, vectors, own)

    def update_index(self) -> None:
        """Builds or extends the index, and returns when done. `search` starts this in the background."""
        with self._indexing:
            with self._lock:
                if self._index is not None:
                    self._index.reconcile(self._store.stamps)
                rebuild = self._needs_new_index()
            if rebuild:
                self._rebuild()
            while self._index is not None and threading.main_thread().is_alive():
                with self._lock:
                    rows = self._index.reconcile(self._store.stamps)[:BATCH]
                    if not len(rows):
                        return
                    self._index.add(rows, self._store.stamps[rows], self._store.vectors(rows))
                _give_way()

    def save(self, folder: Path) -> None:
        """Fills an empty folder. Nothing of a removed video is written."""
        while True:
            with self._lock:
                index = self._index
                if index is not None:
                    index.reconcile(self._store.stamps)
                    index = None if index.mostly_tombstones() else index
                if index is None or not index.erase(BATCH):
                    (folder / _SPACE).write_text(self.space.name)
                    self._store.save(folder)
                    if index is not None:
                        index.save(folder)
                    return
            _give_way()

    @classmethod
    def load(cls, folder: Path, space: Space) -> Self:
        if (folder / _SPACE).read_text() != space.name:
            raise ValueError(f"The index in {folder} is not of {space.name}.")
        keyframe_index = cls(space)
        keyframe_index._store, keyframe_index._index = (
            VectorStore.load(folder, space.dimensions),
            Hnsw.load(folder),
        )
        return keyframe_index

    def _checked(self, vectors: Floats) -> Floats:
        vectors = np.asarray(vectors, np.float32)
        if not len(vectors):
            return vectors.reshape(0, self.space.dimensions)
        if vectors.shape[1:] != (self.space.dimensions,) or not np.abs(vectors).max() < 1.01:
            raise ValueError(f"Expected unit vectors of {self.space}, got an array of {vectors.shape}.")
        return vectors.clip(-1, 1)

    def _search_site(self, vectors: Floats, exclude: str | None) -> list[list[Match]]:
        index = self._index
        backlog = None if index is None else index.reconcile(self._store.stamps)
        behind = backlog is not None and len(backlog) > BACKLOG
        if (behind or self._needs_new_index()) and not self._indexing.locked():
            threading.Thread(target=self.update_index, name="keyframe-index").start()
        if index is not None and backlog is not None and len(index):
            with suppress(RuntimeError):
                proposed = index.candidates(vectors, CANDIDATES)
                return [
                    self._rank(vector[None], np.concatenate([rows, backlog]), exclude)[0]
                    for vector, rows in zip(vectors, proposed, strict=True)
                ]
        return self._rank(vectors, self._store.shared_rows(), exclude)

    def _rank(self, vectors: Floats, rows: Ints, exclude: str | None) -> list[list[Match]]:
        if exclude in self._store.videos:
            rows = rows[~np.isin(rows, self._store.videos[exclude].rows)]
        return nearest_keyframes(self.space, self._store, vectors, rows, NEIGHBOURS)

    def _needs_new_index(self) -> bool:
        size = int(np.count_nonzero(self._store.stamps))
        if self._index is None:
            return self._worth_indexing(size)
        return self._index.outgrown(size) or self._index.mostly_tombstones()

    def _worth_indexing(self, size: int) -> bool:
        return size * self.space.dimensions > EXACT_NUMBERS

    def _rebuild(self) -> None:
        """Fills a new index outside the lock, while the old one answers."""
        with self._lock:
            rows = self._store.shared_rows()
            if not self._worth_indexing(len(rows)):
                self._index = None
                return
            sample = self._store.vectors(rows[:: len(rows) // FIT_SAMPLE + 1])
            stamps = self._store.stamps.copy()
        index = Hnsw.fit(sample, len(rows))
        index.reconcile(stamps)
        # Shuffled, since a graph that takes its clusters one after another links them poorly.
        for batch in np.array_split(np.random.default_rng(0).permutation(rows), len(rows) // 2048 + 1):
            if not threading.main_thread().is_alive():
                return
            with self._lock:
                batch = batch[self._store.stamps[batch] > 0]
                stamps, vectors = self._store.stamps[batch], self._store.vectors(batch)
            if len(batch):
                index.add(batch, stamps, vectors)
        with self._lock:
            self._index = index


def _give_way() -> None:
    """Python's locks are not fair: without a pause, a loop would take the lock straight back."""
    time.sleep(0.001)
