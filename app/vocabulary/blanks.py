"""Pictures that show nothing. A keyframe that resembles one supports no tag."""

from collections.abc import Iterator

import numpy as np

from app.media.keyframe import Keyframe
from app.runtime.arrays import Picture

_BARS = np.array([(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)])


def blank_pictures() -> Iterator[Picture]:
    """Flat colours, colour bars and noise, compressed as keyframes are."""
    random = np.random.default_rng(0)
    cells = [colour.reshape(1, 1, 3) * level for colour in _BARS for level in (128, 255)]
    cells += [_BARS[None] * 255, _BARS[None, :7] * 191]
    cells += [random.integers(0, 256, (side, side, depth)) for side in (56, 112, 224) for depth in (1, 3)]
    for grid in cells:
        picture = grid.repeat(224 // grid.shape[0], axis=0).repeat(224 // grid.shape[1], axis=1)
        yield Keyframe.of(np.broadcast_to(picture, (224, 224, 3)).astype(np.uint8)).picture()
