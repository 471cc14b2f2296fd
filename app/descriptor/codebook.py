"""The textons, and the vocabulary tree of local descriptors (Nistér and Stewénius 2006)."""

import io
from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from app.descriptor import texture
from app.encoders.kmeans import kmeans, nearest
from app.runtime.arrays import Floats, Ints, Picture

PICTURES = 400
"""From which a codebook is learned."""
TEXTONS = 32
BRANCHES = 8
DEPTH = 4
WORDS = BRANCHES**DEPTH
_PATCHES = 20_000
_ROUNDS = 15


class Codebook(NamedTuple):
    textons: Floats
    tree: Floats
    """The centres of each inner node's children. Node n has the children 8n + 1 to 8n + 8."""

    def texton_shares(self, patches: Floats) -> Floats:
        return np.bincount(nearest(patches, self.textons), minlength=TEXTONS) / len(patches)

    def words(self, descriptors: Floats) -> Ints:
        nodes = np.zeros(len(descriptors), np.int64)
        for _ in range(DEPTH):
            nodes = BRANCHES * nodes + 1 + _nearest_child(self.tree[nodes], descriptors)
        return nodes - len(self.tree)

    def to_bytes(self) -> bytes:
        np.savez(file := io.BytesIO(), textons=self.textons, tree=self.tree)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data)))


def _nearest_child(centres: Floats, descriptors: Floats) -> Ints:
    """Each descriptor has centres of its own."""
    children: Ints = np.square(centres - descriptors[:, None]).sum(axis=2).argmin(axis=1)
    return children


def _dead_leaves(rng: np.random.Generator) -> Picture:
    """Overlapping discs of all sizes, which have the edge statistics of photographs (Lee et al. 2001)."""
    canvas = np.zeros((*texture.SIZE[::-1], 3), np.uint8)
    for radius in np.sort(3 / np.sqrt(rng.uniform(1e-3, 1, 300)))[::-1]:
        centre = rng.integers((0, 0), texture.SIZE).tolist()
        cv2.circle(canvas, centre, int(radius), rng.integers(0, 256, 3).tolist(), -1, cv2.LINE_AA)
    return canvas


def learn(pictures: Sequence[Picture]) -> Codebook:
    """A young site's pictures are made up to the full number with synthetic ones."""
    rng = np.random.default_rng(0)
    patches, descriptors = [], []
    for picture in [*pictures, *(_dead_leaves(rng) for _ in range(PICTURES - len(pictures)))]:
        energies = texture.gabor_energies(grey := texture.grey_of(texture.resized(picture)))
        patches.append(rng.choice(texture.patches(energies), _PATCHES // PICTURES))
        descriptors.append(texture.local_descriptors(grey, energies))
    members, tree = [np.concatenate(descriptors)], []
    for node in range((WORDS - 1) // (BRANCHES - 1)):
        tree.append(centres := kmeans(members[node], BRANCHES, _ROUNDS, rng))
        children = nearest(members[node], centres)
        members += [members[node][children == child] for child in range(BRANCHES)]
    return Codebook(kmeans(np.concatenate(patches), TEXTONS, _ROUNDS, rng), np.array(tree, np.float32))
