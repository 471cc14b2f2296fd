"""Finds and reads lines of text in a picture, with the PP-OCRv6 models in RapidOCR's wheel."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import rapidocr
from rapidocr.utils.process_img import get_rotate_crop_image

from app.errors import Unavailable
from app.language.screen_layout import Box, Line
from app.runtime.arrays import Floats, Picture

_MODELS = Path(rapidocr.__file__).with_name("models")
_GLANCE_PIXELS, _SEARCH_PIXELS = 352 * 192, 576 * 320
_STRIDE = 32
"""The detector takes sides that are multiples of this."""
_SHORTEST = 1.4
"""A line's length in line heights. A shorter one is a single character."""
_MOST_LENGTH = 60
"""Of all the lines that are read in one picture: about 200 letters. The cost grows with it."""
_STEEPEST = 0.35


def _engine(stage: str, model: str) -> Any:
    """Given a model's path, RapidOCR downloads nothing."""
    if not (_MODELS / model).is_file():
        raise Unavailable(
            f"{_MODELS / model} is missing. Reinstall rapidocr, or set REELTAG_SCREEN_TEXT=false."
        )
    options = {
        f"{stage}.model_path": str(_MODELS / model),
        "Global.use_det": stage == "Det",
        "Global.use_rec": stage == "Rec",
        "Global.use_cls": False,
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        "Det.limit_type": "max",
        "Det.limit_side_len": 4096,
        "Rec.rec_img_shape": [3, 48, 48],  # by default, every word is padded to the length of a line
    }
    return rapidocr.RapidOCR(params=options)


class Ocr:
    """Many threads may share it. Each model is loaded when it is first needed."""

    def __init__(self) -> None:
        onnxruntime.disable_telemetry_events()
        self._detector = _engine("Det", "PP-OCRv6_det_small.onnx")
        self._recogniser = _engine("Rec", "PP-OCRv6_rec_small.onnx")

    def glance(self, picture: Picture) -> list[Box]:
        """Where the larger text is, for a tenth of the cost of reading it."""
        return [_box(corners, picture) for corners in self._lines(picture, _GLANCE_PIXELS)]

    def read(self, picture: Picture) -> Iterator[Line]:
        """The largest lines first."""
        left: float = _MOST_LENGTH
        for corners in sorted(self._lines(picture, _SEARCH_PIXELS), key=lambda one: -_size(one)[1]):
            length, height = _size(corners)
            if length / height <= left:
                left -= length / height
                found = self._recogniser(get_rotate_crop_image(picture, corners)[..., ::-1])
                if found.txts and found.txts[0].strip():
                    yield Line(found.txts[0].strip(), float(found.scores[0]), _box(corners, picture))

    def _lines(self, picture: Picture, pixels: int) -> list[Floats]:
        """The corners of each line that is about level, clockwise from the top left."""
        size = np.array(picture.shape[1::-1])
        small = np.maximum((size * min(np.sqrt(pixels / size.prod()), 1) / _STRIDE).round(), 1) * _STRIDE
        scaled = cv2.resize(picture, (int(small[0]), int(small[1])), interpolation=cv2.INTER_AREA)
        boxes = getattr(self._detector(scaled[..., ::-1]), "boxes", None)
        found = [] if boxes is None else list((boxes * size / small).astype(np.float32))
        return [corners for corners in found if _is_line(corners)]


def _size(corners: Floats) -> tuple[float, float]:
    return float(np.linalg.norm(corners[1] - corners[0])), float(np.linalg.norm(corners[3] - corners[0]))


def _is_line(corners: Floats) -> bool:
    length, height = _size(corners)
    return bool(length >= _SHORTEST * height > 0 and abs(corners[1, 1] - corners[0, 1]) <= _STEEPEST * length)


def _box(corners: Floats, picture: Picture) -> Box:
    rows, columns = picture.shape[:2]
    (x, y), (length, height) = corners.mean(axis=0).tolist(), _size(corners)
    return Box(x / columns, y / rows, length / columns, height / rows, height / min(rows, columns))
