"""The small picture that stands for a moment of a video."""

from dataclasses import dataclass, field

import numpy as np

from app.runtime.arrays import Picture

JPEG_QUALITY = 82


@dataclass(frozen=True)
class Keyframe:
    """What is stored, shown as evidence and given to encoders."""

    seconds: float | None
    """From the start of the video; None for a still picture."""
    jpeg: bytes = field(repr=False)

    @classmethod
    def of(cls, picture: Picture, seconds: float | None = None, quality: int = JPEG_QUALITY) -> "Keyframe":
        import cv2  # slow to import, and the API process never needs it

        bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
        _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])
        return cls(seconds, jpeg.tobytes())

    def picture(self) -> Picture:
        import cv2

        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB), np.uint8)
