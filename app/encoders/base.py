"""What every encoder offers, and the space that its vectors live in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.runtime.arrays import Floats, Picture

SIGLIP = "siglip"
VISUAL_WORDS = "visual-words"


@dataclass(frozen=True)
class Space:
    """All that search and training need to know of an encoder. Only vectors of one space compare."""

    name: str
    """The kind of encoder and a hash of its weights or codebook, such as `siglip:1a2b3c4d`."""
    dimensions: int

    def distances(self, query: Floats, others: Floats) -> Floats:
        """A row for each of `query`, a column for each of `others`; 0 is identical, 1 unrelated."""
        query, others = np.asarray(query, np.float32), np.asarray(others, np.float32)
        # Pair by pair: a matrix product rounds differently from row to row, which would break ties.
        if self.name.startswith(VISUAL_WORDS):
            return np.maximum(1 - _shared_mass(query, others), 0)
        cosines: Floats = np.vecdot(others[:, None], query).T
        return np.maximum(1 - cosines, 0)


class Encoder(Protocol):
    """Turns pictures into vectors. Many threads may call one encoder at once."""

    space: Space

    @property
    def name(self) -> str:
        return self.space.name

    @property
    def dimensions(self) -> int:
        return self.space.dimensions

    def distances(self, query: Floats, others: Floats) -> Floats:
        return self.space.distances(query, others)

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        """A float32 row of unit length for each picture, whatever it is batched with."""


def unit_rows(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-12)


def _shared_mass(query: Floats, others: Floats) -> Floats:
    """One minus the chi-square distance between histograms, given their square roots.

    Where p and q each sum to one, ½ Σ (p-q)²/(p+q) = 1 - Σ 2pq/(p+q), and only the words that the
    query holds add to that sum.
    """
    mass = np.empty((len(query), len(others)), np.float32)
    for row, histogram in enumerate(np.square(query)):
        words = np.flatnonzero(histogram)
        p, q = histogram[words], np.square(others.take(words, axis=1))
        mass[row] = np.vecdot(q / (p + q), 2 * p)
    return mass
