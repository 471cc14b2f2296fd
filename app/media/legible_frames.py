"""Distinct frames of an upload, large enough to read their text."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from app.media.container import MediaFile
from app.media.display import Sample, resized
from app.media.frame_sampling import samples, spread_order
from app.media.keyframe import Keyframe
from app.media.limits import SEARCH_SECONDS
from app.runtime.arrays import Picture

SHORT_SIDE = 720
OPENING = (0, 5, 15, 45)
"""Seconds. A title is seldom shown for long enough to be met by an even sample."""
_SKETCH = 128, 72
_CHANGED_LEVELS, _CHANGED_SHARE = 32, 0.004
"""A new heading changes more of a sketch than this, and a pointer or a clock less."""
_FLAT_LEVELS, _FLAT_SHARE = 2, 0.6
_EDGE_LEVELS, _EDGE_SHARE = 40, 0.004


def legible_frames(paths: Sequence[Path], looks: int, most: int) -> Iterator[Keyframe]:
    """Runs in the decoder. The opening comes first, and then any first few span the whole upload."""
    deadline = time.monotonic() + SEARCH_SECONDS
    sketches: list[Picture] = []

    def candidates() -> Iterator[Sample]:
        for index in spread_order(len(paths)):
            with MediaFile(paths[index]) as file:
                found = samples(file, deadline, sketches, looks, OPENING)
                yield from found if len(paths) == 1 else islice(found, 1)

    for sample in candidates():
        picture = sample.picture(SHORT_SIDE)
        sketch = resized(_grey(picture), *_SKETCH)
        if np.ptp(sketch) >= _CHANGED_LEVELS and all(_differs(sketch, other) for other in sketches):
            sketches.append(sketch)
            yield Keyframe.of(picture, sample.seconds if len(paths) == 1 else None)
        if len(sketches) == most or (sketches and time.monotonic() > deadline):
            return


def is_drawn(picture: Picture) -> bool:
    """Whether it has the flat ground and sharp edges of a slide or a program, and not those of footage."""
    steps = np.abs(np.diff(_grey(picture).astype(np.int16), axis=1, prepend=0))[:, 1:]
    flat, edges = np.count_nonzero(steps <= _FLAT_LEVELS), np.count_nonzero(steps >= _EDGE_LEVELS)
    return bool(flat > _FLAT_SHARE * steps.size and edges > _EDGE_SHARE * steps.size)


def _grey(picture: Picture) -> Picture:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)


def _differs(one: Picture, other: Picture) -> bool:
    return bool((cv2.absdiff(one, other) >= _CHANGED_LEVELS).mean() >= _CHANGED_SHARE)
