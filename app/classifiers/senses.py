"""What classifiers are given of a video."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from app.arrays import Floats, Ints
from app.corpus.video import Video
from app.encoders.base import unit_rows

_MOST_PICTURE_FEATURES = 1_000


class Percept(NamedTuple):
    """Any part may be missing."""

    pictures: Floats | None = None
    sound: Floats | None = None
    descriptor: Floats | None = None


class Example(NamedTuple):
    video: Video
    percept: Percept


class Sense(StrEnum):
    """The parts of a percept that a classifier reads. Each tag may have a classifier for each sense."""

    BOTH = "pictures and sound"
    PICTURES = "pictures"
    SOUND = "sound"
    DESCRIPTOR = "descriptor"

    def _parts(self, percept: Percept) -> list[Floats | None]:
        return [percept.pictures, percept.sound] if self == Sense.BOTH else [getattr(percept, self)]

    def features(self, percepts: Sequence[Percept]) -> tuple[Ints, Floats]:
        """The positions of the percepts that have this sense, and a row for each."""
        found: dict[int, Floats] = {
            at: np.concatenate(parts)  # type: ignore[arg-type]
            for at, parts in enumerate(map(self._parts, percepts))
            if all(part is not None for part in parts)
        }
        return np.array(list(found), np.int64), np.array(list(found.values()))


def pooled(vectors: Floats | None) -> Floats | None:
    """One vector for all keyframes. Long histograms of visual words are folded, to keep fitting quick."""
    if vectors is None:
        return None
    mean = vectors.mean(axis=0)
    if len(mean) > 2 * _MOST_PICTURE_FEATURES:
        mean = np.bincount(np.arange(len(mean)) % _MOST_PICTURE_FEATURES, mean)
    return unit_rows(mean).astype(np.float32)
