"""What ordinary pictures look like to the encoder, so that any text's bias can be removed.

A raw cosine says more about the words than the picture: "screenshot" is close to every frame and
"oboe" to none. The mean and spread of a text's cosine over ordinary frames follow from the frames'
mean and covariance, so they are known even for a text that was never seen.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from app.runtime.arrays import Floats, Ints

SHIPPED = Path(__file__).parent / "background.npz"

AXES = 96
TYPICAL_SPREAD = 0.02
"""Of a text's cosine over ordinary frames: the unit of evidence."""
SPREAD_WEIGHT = 0.5
"""How much of a text's own spread is divided out. Tuned as docs/vocabulary.md says."""
BLANK_COSINE = 0.83
"""Of real frames, 99.8% are further than this from every blank."""


@dataclass(frozen=True)
class Background:
    space: str
    picture: Floats
    """The mean frame vector."""
    axes: Floats
    """The frames' principal axes, each as long as its standard deviation."""
    text: Floats
    """The mean text vector."""
    blanks: Floats
    """Vectors of pictures that show nothing: flat colours, noise, test patterns."""

    @classmethod
    def fit(cls, space: str, frames: Floats, texts: Floats, blanks: Floats) -> "Background":
        variances, axes = np.linalg.eigh(np.cov(frames.T))
        axes = (axes[:, -AXES:] * np.sqrt(variances[-AXES:].clip(0))).T
        return cls(space, frames.mean(axis=0), axes, texts.mean(axis=0), blanks)

    def save(self, path: Path) -> None:
        arrays = {name: rows.astype(np.float16) for name, rows in vars(self).items() if name != "space"}
        np.savez_compressed(path, space=self.space, **arrays)

    def probes(self, texts: Floats) -> Floats:
        """For each text, a row whose product with a centred frame is the evidence for that text."""
        centred = texts - self.text
        spread = np.linalg.norm(centred @ self.axes.T, axis=1, keepdims=True).clip(TYPICAL_SPREAD / 10)
        unit = spread**SPREAD_WEIGHT * TYPICAL_SPREAD ** (1 - SPREAD_WEIGHT)
        return np.asarray(centred / unit, np.float32)

    def telling(self, frames: Floats) -> tuple[Ints, Floats]:
        """The indexes of the frames that show something, and those frames, centred."""
        kept = np.flatnonzero((frames @ self.blanks.T).max(axis=1) < BLANK_COSINE)
        return kept, np.asarray(frames[kept] - self.picture, np.float32)


class Uncorrected:
    """For a model whose ordinary pictures were never measured: raw cosines are the evidence."""

    def probes(self, texts: Floats) -> Floats:
        return texts / TYPICAL_SPREAD

    def telling(self, frames: Floats) -> tuple[Ints, Floats]:
        return np.arange(len(frames)), frames


@cache
def background() -> Background:
    """The default model's."""
    with np.load(SHIPPED) as stored:
        arrays = {name: rows.astype(np.float32) for name, rows in stored.items() if name != "space"}
        return Background(str(stored["space"]), **arrays)


def correction(space: str | None) -> Background | Uncorrected:
    """For the vectors of one encoder; None stands for the default model."""
    return background() if space in (None, background().space) else Uncorrected()
