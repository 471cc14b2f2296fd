"""Colour, faces, skin, motion and cuts in small RGB pictures."""

from functools import cache

import cv2
import numpy as np

from app.encoders.base import unit_rows
from app.runtime.arrays import Floats, Picture
from app.runtime.extras import needing_extra

with needing_extra("The descriptor"):
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

_SKIN = np.array([0, 133, 77]), np.array([255, 173, 127])  # in YCrCb: Chai and Ngan 1999
_CUT = 0.25
_CUT_OVER_MOTION = 3


def hue_saturation(picture: Picture) -> Floats:
    counts = cv2.calcHist([cv2.cvtColor(picture, cv2.COLOR_RGB2HSV)], [0, 1], None, [8, 8], [0, 180, 0, 256])
    return np.asarray(counts.ravel() / counts.sum(), np.float32)


def colours(picture: Picture) -> Floats:
    """A histogram that, unlike hue and saturation, also tells light from dark."""
    counts = cv2.calcHist([picture], [0, 1, 2], None, [4, 4, 4], [0, 256] * 3)
    return unit_rows(np.asarray(counts, np.float32).ravel())


def motion_and_cuts(histograms: Floats) -> Floats:
    """The cosine distance from each sample to the one before, and whether it stands out as a shot change."""
    motion = np.append(np.zeros(1), 1 - np.vecdot(histograms[1:], histograms[:-1]))
    around = np.pad(motion, 1)
    cuts = (motion > _CUT) & (motion > _CUT_OVER_MOTION * np.minimum(around[:-2], around[2:]))
    return np.column_stack([motion, cuts])


@cache
def _detector() -> Cascade:
    return Cascade(lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]


def faces(grey: Floats) -> list[float]:
    """Their number, and the share of the picture that the largest takes."""
    found = _detector().detect_multi_scale(grey, 1.25, 1.3, (24, 24), grey.shape, min_neighbor_number=2)
    return [len(found), max((face["width"] * face["height"] for face in found), default=0) / grey.size]


def skin(picture: Picture) -> list[float]:
    """Its share of the picture and of the middle, its largest patch, and its number of patches."""
    mask = cv2.inRange(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb), *_SKIN)
    areas = cv2.connectedComponentsWithStats(mask)[2][1:, cv2.CC_STAT_AREA] / mask.size
    height, width = mask.shape
    middle = mask[height // 4 : -height // 4, width // 4 : -width // 4]
    return [areas.sum(), np.count_nonzero(middle) / middle.size, areas.max(initial=0), (areas > 0.005).sum()]
