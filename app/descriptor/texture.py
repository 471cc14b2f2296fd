"""Filter responses of a grey picture: at every few pixels for textons, and around interest points."""

from functools import cache

import cv2
import numpy as np

from app.encoders.base import unit_rows
from app.runtime.arrays import Floats, Ints, Picture

SIZE = (160, 120)
_SIGMAS = (1.0, 2.0, 4.0)
_ORIENTATIONS = 4
_RING = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
_TEXTON_STRIDE = 4
_MOST_POINTS = 150
_LEAST_CONTRAST = 0.02


def resized(picture: Picture) -> Picture:
    return np.asarray(cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA), np.uint8)


def grey_of(picture: Picture) -> Floats:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32) / 255


@cache
def _gabor_pairs() -> list[list[Floats]]:
    """An even and an odd kernel for each orientation, blind to brightness."""
    pairs = []
    for angle in np.arange(_ORIENTATIONS) * np.pi / _ORIENTATIONS:
        kernels = [cv2.getGaborKernel((7, 7), 1.5, angle, 4, 1, phase) for phase in (0, np.pi / 2)]
        pairs.append([np.asarray((kernel - kernel.mean()) / 4, np.float32) for kernel in kernels])
    return pairs


def gabor_energies(grey: Floats) -> Floats:
    """Indexed by row, column, scale and orientation. Coarser scales are filtered on a smaller picture."""
    scales = []
    for _ in _SIGMAS:
        energies = [np.hypot(*(cv2.filter2D(grey, -1, kernel) for kernel in pair)) for pair in _gabor_pairs()]
        scales.append(cv2.resize(cv2.GaussianBlur(np.dstack(energies), (3, 3), 0), SIZE))
        grey = np.asarray(cv2.pyrDown(grey), np.float32)
    return np.stack(scales, axis=2)


def patches(energies: Floats) -> Floats:
    """A row of all filters' responses for every few pixels."""
    sampled = energies[::_TEXTON_STRIDE, ::_TEXTON_STRIDE]
    return np.sqrt(sampled.reshape(-1, len(_SIGMAS) * _ORIENTATIONS))


def local_descriptors(grey: Floats, energies: Floats) -> Floats:
    """Four orientations at 27 combinations of scale and offset, around each interest point."""
    points, scales = _interest_points(grey), np.arange(len(_SIGMAS))
    offsets = _RING[:, None] * (3 * np.array(_SIGMAS)).astype(int)[:, None]
    places = np.clip(points[:, None, None] + offsets, 0, np.array(grey.shape) - 1)
    found = energies[places[..., 0], places[..., 1], scales]
    return unit_rows(found.reshape(len(points), len(_RING) * len(_SIGMAS) * _ORIENTATIONS))


def _interest_points(grey: Floats) -> Ints:
    """The strongest maxima and minima of the Laplacian of Gaussian, over its scales."""
    blobs = [
        np.abs(cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), 1.5 * s), -1)) * (1.5 * s) ** 2 for s in _SIGMAS
    ]
    strength = np.max(blobs, axis=0)
    peaks = (strength == cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > _LEAST_CONTRAST)
    return np.argwhere(peaks)[np.argsort(-strength[peaks], kind="stable")[:_MOST_POINTS]]
