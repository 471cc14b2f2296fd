"""What classifiers are given of a video."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from app.corpus.video import Video
from app.encoders.base import unit_rows
from app.runtime.arrays import Floats, Ints

_MOST_PICTURE_FEATURES = 1_000


class FeatureSet(NamedTuple):
    """Any part may be missing."""

    pictures: Floats | None = None
    sound: Floats | None = None
    descriptor: Floats | None = None


class Example(NamedTuple):
    video: Video
    feature_set: FeatureSet


class Modality(StrEnum):
    """The parts of a feature set that a classifier reads. A tag may have a classifier for each."""

    BOTH = "pictures and sound"
    PICTURES = "pictures"
    SOUND = "sound"
    DESCRIPTOR = "descriptor"

    def _parts(self, feature_set: FeatureSet) -> list[Floats | None]:
        return (
            [feature_set.pictures, feature_set.sound]
            if self == Modality.BOTH
            else [getattr(feature_set, self)]
        )

    def features(self, feature_sets: Sequence[FeatureSet]) -> tuple[Ints, Floats]:
        """The positions of the feature sets that have this modality, and a row for each."""
        found: dict[int, Floats] = {
            at: np.concatenate(parts)  # type: ignore[arg-type]
            for at, parts in enumerate(map(self._parts, feature_sets))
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
