"""A bag of dense SIFT words. It needs no download, but a codebook learned from the site's keyframes."""

import hashlib
import io
from collections.abc import Sequence

import cv2
import numpy as np

from app.encoders.base import VISUAL_WORDS, Encoder, Space, unit_rows
from app.encoders.kmeans import kmeans, nearest
from app.errors import InvalidInput
from app.runtime.arrays import Floats, Picture

WORDS = 3000
MIN_PICTURES = 20
MAX_PICTURES = 300
"""Learning reads no more pictures than this, so there is no need to load more."""
SAMPLE = 60_000  # descriptors that k-means sees
ROUNDS = 8
SIDE = 250
STEP = 8
CELLS = (4, 6, 8, 10)  # pixels across one of a descriptor's 4 × 4 cells, at each scale


class VisualWordsEncoder(Encoder):
    """A vector is the square root of the word frequencies: the Hellinger map."""

    def __init__(self, codebook: Floats) -> None:
        self._codebook = np.ascontiguousarray(codebook, np.float32)
        digest = hashlib.sha256(self._codebook.tobytes()).hexdigest()
        self.space = Space(f"{VISUAL_WORDS}:{digest[:8]}", len(codebook))

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        counts = np.empty((len(pictures), self.dimensions), np.float32)
        for row, picture in enumerate(pictures):
            counts[row] = np.bincount(nearest(_describe(picture), self._codebook), minlength=self.dimensions)
        return unit_rows(np.sqrt(counts))


def learn_codebook(pictures: Sequence[Picture], words: int = WORDS) -> Floats:
    """Seeded k-means over a bounded sample, so the same pictures give the same words."""
    if len(pictures) < MIN_PICTURES:
        raise InvalidInput(
            f"A codebook needs {MIN_PICTURES} keyframes and there are {len(pictures)}. Add more videos."
        )
    random = np.random.default_rng(0)
    chosen = random.permutation(len(pictures))[:MAX_PICTURES]
    each = min(SAMPLE, 20 * words) // len(chosen) + 1
    sample = np.concatenate([random.permutation(_describe(pictures[index]))[:each] for index in chosen])
    # Without its duplicates, or plain backgrounds would claim many words.
    sample = sample[np.unique(np.vecdot(sample, random.random(sample.shape[1])), return_index=True)[1]]
    if len(sample) < words:
        raise InvalidInput(f"The keyframes are too plain to learn {words} words from. Add more videos.")
    return kmeans(sample, words, ROUNDS, random)


def codebook_to_bytes(codebook: Floats) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, codebook)
    return buffer.getvalue()


def codebook_from_bytes(data: bytes) -> Floats:
    codebook: Floats = np.load(io.BytesIO(data))
    return codebook


def _describe(picture: Picture) -> Floats:
    """Upright RootSIFT descriptors on a grid, at each scale."""
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    sift, found = cv2.SIFT.create(), []
    for cell in CELLS:
        # Shrinking the picture, not growing the keypoint, makes every scale as cheap as the finest.
        shrink = CELLS[0] / cell
        small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        grid = np.arange(2 * cell, SIDE - 2 * cell + 1, STEP) * shrink
        size = CELLS[0] / 1.5  # OpenCV's cell is 1.5 keypoint sizes across
        found.append(sift.compute(small, [cv2.KeyPoint(x, y, size, 0) for y in grid for x in grid])[1])
    return unit_rows(np.sqrt(np.concatenate(found, dtype=np.float32)))
