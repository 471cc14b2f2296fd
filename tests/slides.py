"""Generated slides. The texts are model-written."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.clips import write_frames

SIZE = (640, 360)
LECTURE = [
    ("Photosynthesis", "How plants turn light into sugar"),
    ("Chlorophyll", "Pigments absorb red and blue light", "Photosynthesis starts in the leaf"),
    ("The Calvin cycle", "Carbon dioxide becomes glucose", "Room B204-X, jane@example.org"),
    ("Questions?", "www.example.org/biology"),
]


def slide(heading, *lines, clock="10:42 AM"):
    """With a menu bar, a clock and a watermark."""
    image = Image.new("RGB", SIZE, "white")
    placed = [((8, 4), "File Edit View Help", 11), ((570, 4), clock, 11), ((520, 325), "Lectorama", 20)]
    placed += [((50, 55), heading, 40), *(((50, 150 + 50 * at), line, 22) for at, line in enumerate(lines))]
    for corner, text, size in placed:
        ImageDraw.Draw(image).text(corner, text, "black", ImageFont.load_default(size))
    return np.array(image)


def jpeg(pixels):
    Image.fromarray(pixels).save(data := BytesIO(), "JPEG", quality=85)
    return data.getvalue()


def write_lecture(path, seconds_per_slide=40):
    frames = (pixels for texts in LECTURE for pixels in [slide(*texts)] * (seconds_per_slide // 2))
    return write_frames(path, (one for one in frames for _ in range(2)), rate=1, size=SIZE)
