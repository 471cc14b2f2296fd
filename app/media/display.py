"""A decoded frame as a player shows it: upright, in square pixels, progressive, opaque and in sRGB."""

from dataclasses import dataclass

import cv2
import numpy as np
from av import VideoFrame, VideoStream
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import Colorspace, VideoReformatter

from app.arrays import Picture
from app.errors import UnreadableMedia
from app.media import hdr

MAX_ASPECT = 3
"""A longer picture is scaled to fit, and so falls below the short side that was asked for."""
UNSPECIFIED_COLOURS = 2
"""In ITU-T H.273."""


class Display:
    """Shows the frames of one stream, keeping the scaler's tables between them."""

    def __init__(self, stream: VideoStream | None) -> None:
        self._stream = stream
        self._scaler = VideoReformatter()

    def picture(self, frame: VideoFrame, short_side: int) -> Picture:
        """The frame, scaled down to this short side. A smaller frame keeps its size."""
        width, height = self._size(frame, short_side)
        if frame.interlaced_frame:  # one field: the two together show a moving thing twice
            field = self._rgb(frame, width, frame.height)[::2]
            return _upright(resized(field, width, height), frame)
        if self._stream and self._stream.codec_context.name in ("png", "apng"):
            # PyAV frees the name of a PNG's colour profile twice once its side data has been read.
            return np.ascontiguousarray(np.rot90(self._rgb(frame, width, height), round(frame.rotation / 90)))
        return _upright(self._rgb(frame, width, height), frame)

    def _size(self, frame: VideoFrame, short_side: int) -> tuple[int, int]:
        stream = self._stream
        pixel_aspect = stream and (stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio)
        width, height = frame.width * float(pixel_aspect or 1), frame.height
        scale = min(1, short_side / min(width, height), MAX_ASPECT * short_side / max(width, height))
        return max(1, round(width * scale)), max(1, round(height * scale))

    def _rgb(self, frame: VideoFrame, width: int, height: int) -> Picture:
        if frame.color_trc in hdr.TRANSFERS and frame.format.components[0].bits > 8:
            return hdr.to_srgb(self._scaled(frame, width, height, "rgb48le").to_ndarray(), frame.color_trc)
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            return _opaque(np.asarray(self._scaled(frame, width, height, "rgba").to_ndarray(), np.uint8))
        return np.asarray(self._scaled(frame, width, height, "rgb24").to_ndarray(), np.uint8)

    def _scaled(self, frame: VideoFrame, width: int, height: int, layout: str) -> VideoFrame:
        untagged_hd = frame.colorspace == UNSPECIFIED_COLOURS and (frame.width >= 1280 or frame.height > 576)
        matrix = Colorspace.ITU709 if untagged_hd else None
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
    # `frame.side_data` is a reference cycle, which would hold each full frame until a garbage collection.
    matrix = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
    if matrix is None:
        return picture
    # A stored point (x, y) is shown at (a x + c y, b x + d y): libavutil/display.h.
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    across, down = a, d
    if abs(b) > abs(a):
        picture, across, down = picture.swapaxes(0, 1), c, b
    return np.ascontiguousarray(picture[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1])
