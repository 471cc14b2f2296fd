"""Tone mapping from HDR to sRGB, which the FFmpeg in PyAV's wheel has no filter for."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.runtime.arrays import Floats, Picture

PQ, HLG = 16, 18  # transfer characteristics in ITU-T H.273
TRANSFERS = (PQ, HLG)
WHITE_NITS = 203  # a sheet of paper: ITU-R BT.2408
HLG_PEAK_NITS = 1000
KNEE = 0.5
"""Light up to this share of white is kept as it is, and all above is squeezed into the rest."""
BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
BT2020_TO_BT709 = np.array(  # ITU-R BT.2407
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def to_srgb(rgb48: NDArray[Any], transfer: int) -> Picture:
    """Takes 16-bit RGB with BT.2020 primaries."""
    light = _light_by_code(transfer)[rgb48]
    if transfer == HLG:  # scene light to display light, with a system gamma of 1.2
        light *= (light @ BT2020_LUMINANCE)[..., None] ** 0.2
    peak_nits = HLG_PEAK_NITS if transfer == HLG else 10_000
    light = np.maximum(light @ BT2020_TO_BT709.T * (peak_nits / WHITE_NITS), 0)
    # One gain for the three channels keeps the hue.
    brightest = np.maximum(light.max(axis=2, keepdims=True), KNEE)
    excess = (brightest - KNEE) / (1 - KNEE)
    light *= (KNEE + (1 - KNEE) * excess / (1 + excess)) / brightest
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray((srgb * 255).round(), np.uint8)


@cache
def _light_by_code(transfer: int) -> Floats:
    """Linear light from 0 to 1 for each 16-bit code, by the formulas of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 2**16)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        light = (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, upper)
    return np.asarray(light, np.float32)
