"""Lloyd's k-means, for the codebooks."""

import numpy as np
from scipy import sparse

from app.runtime.arrays import Floats, Ints


def kmeans(points: Floats, count: int, rounds: int, random: np.random.Generator) -> Floats:
    """The centres. They start at random points, and repeat if there are fewer points than centres."""
    centres = np.resize(random.permutation(points)[:count], (count, points.shape[1]))
    for _ in range(rounds if len(points) > count else 0):
        cells = nearest(points, centres), np.arange(len(points))
        members = sparse.csr_array((np.ones(len(points), np.float32), cells), shape=(count, len(points)))
        sizes = members.sum(axis=1)[:, None]
        np.divide(members @ points, sizes, out=centres, where=sizes > 0)
    return centres


def nearest(points: Floats, centres: Floats) -> Ints:
    halves = np.square(centres).sum(axis=1) / 2
    blocks = np.array_split(points, len(points) // 512 + 1)
    return np.concatenate([(block @ centres.T - halves).argmax(axis=1) for block in blocks])
