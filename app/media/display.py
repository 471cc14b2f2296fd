"""A decoded frame as a player shows it: upright, in square pixels, progressive, flat, opaque and in sRGB."""

from dataclasses import dataclass

import cv2
import numpy as np
from av import VideoFrame, VideoStream
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import Colorspace, VideoReformatter

from app.errors import UnreadableMedia
from app.media import hdr, stereo
from app.runtime.arrays import Picture

MAX_ASPECT = 3
"""A longer picture is scaled to fit, and so falls below the short side that was asked for."""
KNOWN_MATRICES = {0, 1, 4, 5, 6, 7, 9}
"""The colour matrices of ITU-T H.273 that the scaler converts. Any other counts as unstated."""


class Display:
    """Shows the frames of one stream, keeping the scaler's tables between them."""

    def __init__(self, stream: VideoStream | None) -> None:
        self._stream = stream
        self._scaler = VideoReformatter()
        self._packing: stereo.Packing | None = None

    def note(self, frame: VideoFrame) -> None:
        """Remembers how a 3D video is packed, which it may state on its keyframes alone."""
        if not self._is_png and (stated := _side_data(frame, "STEREO3D")):
            self._packing = stereo.packing(stated)

    @property
    def _is_png(self) -> bool:
        """PyAV frees the name of a PNG's colour profile twice once its side data has been read."""
        return self._stream is not None and self._stream.codec_context.name in ("png", "apng")

    def picture(self, frame: VideoFrame, short_side: int) -> Picture:
        """The frame, scaled down to this short side. A smaller frame keeps its size."""
        width, height = self._size(frame, short_side)
        if packing := self._packing:
            both = self._rgb(frame, *((frame.width, height) if packing.across else (width, frame.height)))
            return _upright(resized(packing.left_view(both), width, height), frame)
        if frame.interlaced_frame:  # one field: the two together show a moving thing twice
            field = self._rgb(frame, width, frame.height)[::2]
            return _upright(resized(field, width, height), frame)
        if self._is_png:
            return np.ascontiguousarray(np.rot90(self._rgb(frame, width, height), round(frame.rotation / 90)))
        return _upright(self._rgb(frame, width, height), frame)

    def _size(self, frame: VideoFrame, short_side: int) -> tuple[int, int]:
        stream = self._stream
        pixel_aspect = stream and (stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio)
        width, height = frame.width * float(pixel_aspect or 1), float(frame.height)
        if self._packing:
            width, height = self._packing.view_size(width, height, square_pixels=width == frame.width)
        scale = min(1, short_side / min(width, height), MAX_ASPECT * short_side / max(width, height))
        return max(1, round(width * scale)), max(1, round(height * scale))

    def _rgb(self, frame: VideoFrame, width: int, height: int) -> Picture:
        if frame.color_trc in hdr.TRANSFERS and frame.format.components[0].bits > 8:
            return hdr.to_srgb(self._scaled(frame, width, height, "rgb48le").to_ndarray(), frame.color_trc)
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            return _opaque(np.asarray(self._scaled(frame, width, height, "rgba").to_ndarray(), np.uint8))
        return np.asarray(self._scaled(frame, width, height, "rgb24").to_ndarray(), np.uint8)

    def _scaled(self, frame: VideoFrame, width: int, height: int, layout: str) -> VideoFrame:
        matrix = None if frame.colorspace in KNOWN_MATRICES else _usual_matrix(frame)
        try:
            return self._scaler.reformat(
                frame, width, height, layout, src_colorspace=matrix, interpolation="AREA", threads=1
            )
        except (OSError, ValueError) as error:
            raise UnreadableMedia("The picture's colour format cannot be read. Export it again.") from error


@dataclass(frozen=True)
class Sample:
    """A decoded frame. It can be shown while its track is open."""

    seconds: float | None
    frame: VideoFrame
    display: Display

    def picture(self, short_side: int) -> Picture:
        return self.display.picture(self.frame, short_side)


def _usual_matrix(frame: VideoFrame) -> Colorspace:
    if frame.color_trc in hdr.TRANSFERS:
        return Colorspace.BT2020
    return Colorspace.ITU709 if frame.width >= 1280 or frame.height > 576 else Colorspace.ITU601


def _side_data(frame: VideoFrame, name: str) -> bytes | None:
    # `frame.side_data` is a reference cycle, which would hold each full frame until a garbage collection.
    found = SideDataContainer(frame).get(name)  # type: ignore[call-arg]
    return None if found is None else bytes(found)


def resized(picture: Picture, width: int, height: int) -> Picture:
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _opaque(rgba: Picture) -> Picture:
    """On white, or on dark grey if white would hide it."""
    colour, alpha = rgba[..., :3], rgba[..., 3:]
    if alpha.min() == 255:
        return np.ascontiguousarray(colour)
    opacity = alpha / np.float32(255)
    ink = colour * opacity
    background = 48 if ink.mean() > 224 * opacity.mean() else 255
    return np.asarray((ink + background * (1 - opacity)).round(), np.uint8)


def _upright(picture: Picture, frame: VideoFrame) -> Picture:
    """Apply the display matrix, which carries a video's rotation and a photo's EXIF orientation."""
    matrix = _side_data(frame, "DISPLAYMATRIX")
    if matrix is None:
        return picture
    # A stored point (x, y) is shown at (a x + c y, b x + d y): libavutil/display.h.
    a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
    across, down = a, d
    if abs(b) > abs(a):
        picture, across, down = picture.swapaxes(0, 1), c, b
    return np.ascontiguousarray(picture[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1])
