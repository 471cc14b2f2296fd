"""Names for the NumPy arrays that cross packages, and their stored form."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Picture: TypeAlias = NDArray[np.uint8]
"""Height × width × RGB."""


def packed(result: Floats) -> bytes:
    """As arrays are stored: in half precision."""
    return result.astype("<f2").tobytes()


def unpacked(data: bytes) -> Floats:
    return np.frombuffer(data, "<f2").astype(np.float32)
