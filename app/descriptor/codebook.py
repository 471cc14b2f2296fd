"""The textons, and the vocabulary tree of local descriptors (Nistér and Stewénius 2006)."""

import io
import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from app.arrays import Floats, Ints, Picture
from app.descriptor import texture
from app.extras import needing_extra

PICTURES = 400
"""From which a codebook is learned."""
TEXTONS = 32
BRANCHES = 8
DEPTH = 4
WORDS = BRANCHES**DEPTH
_PATCHES = 20_000


class Codebook(NamedTuple):
    textons: Floats
    tree: Floats
    """The centres of each inner node's children. Node n has the children 8n + 1 to 8n + 8."""

    def texton_shares(self, patches: Floats) -> Floats:
        nearest = (np.square(self.textons).sum(axis=1) - 2 * patches @ self.textons.T).argmin(axis=1)
        return np.bincount(nearest, minlength=TEXTONS) / len(patches)

    def words(self, descriptors: Floats) -> Ints:
        nodes = np.zeros(len(descriptors), np.int64)
        for _ in range(DEPTH):
            nodes = BRANCHES * nodes + 1 + _nearest(self.tree[nodes], descriptors)
        return nodes - len(self.tree)

    def to_bytes(self) -> bytes:
        np.savez(file := io.BytesIO(), textons=self.textons, tree=self.tree)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data)))


def _nearest(centres: Floats, descriptors: Floats) -> Ints:
    nearest: Ints = np.square(centres - descriptors[:, None]).sum(axis=2).argmin(axis=1)
    return nearest


def _centres(points: Floats, count: int) -> Floats:
    with needing_extra("The descriptor"):
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning

    if len(points) <= count:
        return np.resize(points, (count, points.shape[1]))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # points may coincide
        centres: Floats = KMeans(count, n_init=1, max_iter=15, random_state=0).fit(points).cluster_centers_
    return centres


def _dead_leaves(dice: np.random.Generator) -> Picture:
    """Overlapping discs of all sizes, which have the edge statistics of photographs (Lee et al. 2001)."""
    canvas = np.zeros((*texture.SIZE[::-1], 3), np.uint8)
    for radius in np.sort(3 / np.sqrt(dice.uniform(1e-3, 1, 300)))[::-1]:
        centre = dice.integers((0, 0), texture.SIZE).tolist()
        cv2.circle(canvas, centre, int(radius), dice.integers(0, 256, 3).tolist(), -1, cv2.LINE_AA)
    return canvas


def learn(pictures: Sequence[Picture]) -> Codebook:
    """A young site's pictures are made up to the full number with synthetic ones."""
    dice = np.random.default_rng(0)
    patches, descriptors = [], []
    for picture in [*pictures, *(_dead_leaves(dice) for _ in range(PICTURES - len(pictures)))]:
        energies = texture.gabor_energies(grey := texture.grey_of(texture.resized(picture)))
        patches.append(dice.choice(texture.patches(energies), _PATCHES // PICTURES))
        descriptors.append(texture.local_descriptors(grey, energies))
    members, tree = [np.concatenate(descriptors)], []
    for node in range((WORDS - 1) // (BRANCHES - 1)):
        tree.append(centres := _centres(members[node], BRANCHES))
        nearest = _nearest(centres[None], members[node])
        members += [members[node][nearest == child] for child in range(BRANCHES)]
    return Codebook(_centres(np.concatenate(patches), TEXTONS), np.array(tree, np.float32))
