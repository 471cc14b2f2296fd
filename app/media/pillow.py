"""The pictures that PyAV cannot put together: animated WebP, and HEIC or AVIF that is stored in parts."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from app.errors import UnreadableMedia
from app.media.container import MediaFile, oversized
from app.media.display import Display, Sample
from app.media.limits import MAX_PIXELS

Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS is the one limit
register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def frames(file: MediaFile, most: int, deadline: float = math.inf) -> Iterator[Sample]:
    """The middle frame of each of `most` equal runs of frames, until the deadline or the first damage."""
    found, display = False, Display(None)
    file.seek(0)
    # Pillow's readers raise any of these for a damaged file.
    with (
        suppress(OSError, EOFError, RuntimeError, SyntaxError, ValueError),
        Image.open(file, formats=["WEBP", "AVIF", "HEIF"]) as image,
    ):
        if image.width * image.height > MAX_PIXELS:
            raise oversized()
        if image.format == "HEIF":  # it opens at its main picture; any others are no animation
            yield Sample(None, _frame(image), display)
            return
        count = getattr(image, "n_frames", 1)
        wanted = {int((place + 0.5) * count / most) for place in range(most)}
        for index in range(max(wanted) + 1):
            image.seek(index)
            image.load()  # each frame is drawn over the one before
            late = time.monotonic() > deadline
            if index in wanted or late:
                found = True
                yield Sample(image.info["timestamp"] / 1000 if count > 1 else None, _frame(image), display)
            if late:
                return
    if not found:
        raise UnreadableMedia("The picture is damaged. Send it again, or as JPEG.")


def _frame(image: Image.Image) -> av.VideoFrame:
    return av.VideoFrame.from_ndarray(np.asarray(ImageOps.exif_transpose(image).convert("RGBA")), "rgba")
