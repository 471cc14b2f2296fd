"""Exact search over chosen rows of the shelf. Equal distances are ordered by video id."""

import numpy as np

from app.arrays import Floats, Ints
from app.encoders.base import Space
from app.gallery.shelf import Held, Shelf, rows_of
from app.gallery.sighting import Match

BLOCK = 256  # rows widened to float32 at once; they stay in the processor's cache


def nearest_keyframes(
    space: Space, shelf: Shelf, vectors: Floats, rows: Ints, count: int
) -> list[list[Match]]:
    found = []
    for distances in _distances(space, shelf, vectors, rows):
        reach = np.partition(distances, count)[count] if len(rows) > count else np.inf
        near = distances <= reach
        found.append(_ranked([shelf.video_ids[row] for row in rows[near].tolist()], distances[near])[:count])
    return found


def nearest_videos(space: Space, shelf: Shelf, vectors: Floats, videos: list[Held]) -> list[list[Match]]:
    """Each of `videos`, at the distance of its nearest keyframe."""
    starts = np.cumsum([0, *(len(held.rows) for held in videos)])[:-1]
    nearest = np.minimum.reduceat(_distances(space, shelf, vectors, rows_of(videos)), starts, axis=1)
    return [_ranked([held.video_id for held in videos], distances) for distances in nearest]


def _distances(space: Space, shelf: Shelf, vectors: Floats, rows: Ints) -> Floats:
    blocks = np.array_split(rows, len(rows) // BLOCK + 1)
    return np.hstack([space.distances(vectors, shelf.vectors(block)) for block in blocks])


def _ranked(video_ids: list[str], distances: Floats) -> list[Match]:
    pairs = sorted(zip(distances.tolist(), video_ids, strict=True))
    return [Match(video_id, distance) for distance, video_id in pairs]
