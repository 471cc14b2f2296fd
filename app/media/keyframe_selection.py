"""Which pictures become keyframes: those that show something, and something new."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from app.errors import TooLarge, UnreadableMedia
from app.media.container import MediaFile
from app.media.display import MAX_ASPECT, Sample, resized
from app.media.frame_sampling import samples, spread_order
from app.media.keyframe import Keyframe
from app.media.limits import MAX_KEYFRAMES, SEARCH_SECONDS
from app.runtime.arrays import Floats, Mask, Picture

SHORT_SIDE = 224
SKETCH_SIDE = 32
BLANK_RANGE = 12
"""A sketch is blank if no channel spans this many levels of 255."""
MIN_CHANGE = 0.25
"""The least root-mean-square difference between kept sketches, as a share of their contrast."""
BLACK = 20
"""The highest grey level in a bar."""
MAX_BAR = 0.36
"""Of the side. Upright 9:16 video in a 16:9 frame has 0.34; more is a dark scene or a title."""


def keyframes(paths: Sequence[Path], seconds: float = SEARCH_SECONDS) -> Iterator[Keyframe]:
    """What Decoder.keyframes runs in the subprocess."""
    deadline = time.monotonic() + seconds
    selection = Selection()
    found = (
        _of_file(paths[0], selection, deadline)
        if len(paths) == 1
        else _of_pictures(paths, selection, deadline)
    )
    yield from islice(found, MAX_KEYFRAMES)


class Selection:
    """Remembers the keyframes kept so far."""

    def __init__(self) -> None:
        self._sketches: list[Floats] = []

    def __len__(self) -> int:
        return len(self._sketches)

    def keep(self, sample: Sample) -> Picture | None:
        """The sample's picture without black bars, unless it is blank or like one already kept."""
        picture = _without_bars(sample)
        sketch = resized(picture, SKETCH_SIDE, SKETCH_SIDE).reshape(-1, 3).astype(np.float32)
        if np.ptp(sketch, axis=0).max() < BLANK_RANGE or any(_alike(sketch, kept) for kept in self._sketches):
            return None
        self._sketches.append(sketch)
        return picture


def _of_file(path: Path, selection: Selection, deadline: float) -> Iterator[Keyframe]:
    with MediaFile(path) as file:
        for sample in samples(file, deadline, kept=selection):
            if (picture := selection.keep(sample)) is not None:
                yield Keyframe.of(picture, sample.seconds)


def _of_pictures(paths: Sequence[Path], selection: Selection, deadline: float) -> Iterator[Keyframe]:
    for index in spread_order(len(paths)):
        try:
            for keyframe in islice(_of_file(paths[index], selection, deadline), 1):
                yield Keyframe(None, keyframe.jpeg)
        except (UnreadableMedia, TooLarge) as error:
            raise type(error)(f"Picture {index + 1} of {len(paths)}: {error}") from error
        if time.monotonic() > deadline:
            return


def _alike(one: Floats, other: Floats) -> bool:
    """Relative to contrast, so that two dim scenes or two slides count as different."""
    contrast = np.sqrt(max(one.var(axis=0).mean(), other.var(axis=0).mean()))
    return bool(np.sqrt(np.square(one - other).mean()) < MIN_CHANGE * contrast)


def _without_bars(sample: Sample) -> Picture:
    picture = sample.picture(SHORT_SIDE)
    lit = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) > BLACK
    down, across = _bar(lit), _bar(lit.T)
    if not (down or across):
        return picture
    height, width = lit.shape
    inner = height * (1 - 2 * down), width * (1 - 2 * across)
    # Scale again from the full frame, so that what the bars leave is as sharp as any other keyframe.
    zoom = min(SHORT_SIDE / min(inner), MAX_ASPECT * SHORT_SIDE / max(inner))
    picture = sample.picture(round(min(height, width) * zoom))
    top, left = round(picture.shape[0] * down), round(picture.shape[1] * across)
    return picture[top : -top or None, left : -left or None]


def _bar(lit: Mask) -> float:
    """The share of rows that is black at both top and bottom. Black on one side only may be the night sky."""
    shown = lit.mean(axis=1) > 0.02
    rows = int(min(shown.argmax(), shown[::-1].argmax()))
    share = (rows + 1) / len(shown)  # the next row is part bar, part picture
    return share if rows and share <= MAX_BAR else 0
