"""Exact search over chosen rows of the vector store. Equal distances are ordered by video id."""

import numpy as np

from app.encoders.base import Space
from app.index.matches import Match
from app.index.vector_store import StoredVectors, VectorStore, rows_of
from app.runtime.arrays import Floats, Ints

BLOCK = 256  # rows widened to float32 at once; they stay in the processor's cache


def nearest_keyframes(
    space: Space, store: VectorStore, vectors: Floats, rows: Ints, count: int
) -> list[list[Match]]:
    found = []
    for distances in _distances(space, store, vectors, rows):
        reach = np.partition(distances, count)[count] if len(rows) > count else np.inf
        near = distances <= reach
        found.append(_ranked([store.video_ids[row] for row in rows[near].tolist()], distances[near])[:count])
    return found


def nearest_videos(
    space: Space, store: VectorStore, vectors: Floats, videos: list[StoredVectors]
) -> list[list[Match]]:
    """Each of `videos`, at the distance of its nearest keyframe."""
    starts = np.cumsum([0, *(len(held.rows) for held in videos)])[:-1]
    nearest = np.minimum.reduceat(_distances(space, store, vectors, rows_of(videos)), starts, axis=1)
    return [_ranked([held.video_id for held in videos], distances) for distances in nearest]


def _distances(space: Space, store: VectorStore, vectors: Floats, rows: Ints) -> Floats:
    blocks = np.array_split(rows, len(rows) // BLOCK + 1)
    return np.hstack([space.distances(vectors, store.vectors(block)) for block in blocks])


def _ranked(video_ids: list[str], distances: Floats) -> list[Match]:
    pairs = sorted(zip(distances.tolist(), video_ids, strict=True))
    return [Match(video_id, distance) for distance, video_id in pairs]
