"""3D video packs the views of two eyes into each frame. A flat screen shows the left one."""

import struct
from dataclasses import dataclass

from app.runtime.arrays import Picture

# By AVStereo3DType in libavutil/stereo3d.h: whether the views share the width, and whether they alternate.
_PACKINGS = {1: (True, False), 2: (False, False), 5: (True, False), 6: (False, True), 7: (True, True)}
_RIGHT_FIRST = 1
_USUAL_ASPECTS = 1, 2.5
"""A view outside these was squeezed into half of an ordinary frame."""


@dataclass(frozen=True)
class Packing:
    across: bool
    interleaved: bool
    right_first: bool = False

    def view_size(self, width: float, height: float, square_pixels: bool) -> tuple[float, float]:
        """The size at which one view of such a frame is shown. A stated pixel aspect is that of a view."""
        view = (width / 2, height) if self.across else (width, height / 2)
        narrowest, widest = _USUAL_ASPECTS
        squeezed = view[0] / view[1] < narrowest if self.across else view[0] / view[1] > widest
        return (width, height) if square_pixels and squeezed else view

    def left_view(self, picture: Picture) -> Picture:
        half = picture.shape[self.across] // 2
        if self.interleaved:
            part = slice(int(self.right_first), None, 2)
        else:
            part = slice(half, None) if self.right_first else slice(half)
        return picture[:, part] if self.across else picture[part]


def packing(side_data: bytes) -> Packing | None:
    kind, flags = struct.unpack_from("ii", side_data)
    return Packing(*_PACKINGS[kind], bool(flags & _RIGHT_FIRST)) if kind in _PACKINGS else None
