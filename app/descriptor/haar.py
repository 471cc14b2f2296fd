"""A time series of any length as a fixed number of figures."""

import numpy as np

from app.runtime.arrays import Floats
from app.runtime.extras import needing_extra

with needing_extra("The descriptor"):
    import pywt

STEP = 0.3
"""Seconds between samples."""
LEVELS = 8
FIGURES = LEVELS * 2 * 4


def multiscale(series: Floats) -> Floats:
    """Mean, deviation, minimum and maximum, of the low and the high filter, at each of eight scales.

    `series` has a row for each sample. The result is indexed by level, filter, moment and column.
    """
    figures, low = [], series
    for _ in range(LEVELS):
        # The filters are scaled to a mean and half a difference, so that every scale has the signal's unit.
        low, high = (part / np.sqrt(2) for part in pywt.dwt(low, "haar", axis=0))
        figures.append(
            [[moment(part, axis=0) for moment in (np.mean, np.std, np.min, np.max)] for part in (low, high)]
        )
    return np.array(figures, np.float32)
