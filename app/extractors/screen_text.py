"""What is written on slides and thumbnails."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from app.extractors.base import Extractor, Resources
from app.extractors.inputs import Inputs
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Results
from app.extractors.sound import Sound
from app.language.passages import Passage
from app.language.screen_layout import Page, screen_passages
from app.media.keyframe import Keyframe
from app.media.limits import MAX_KEYFRAMES
from app.records import Form
from app.runtime.arrays import Picture
from app.runtime.settings import Settings

MOST_FRAMES = 16
_LOOKS = 32
"""Places in a video that is mostly text."""
_LEAST_AREA = 0.01
"""The share of a frame that text must cover, outside the margins."""
_EVIDENCE_SIDE, _EVIDENCE_QUALITY = 288, 50


@dataclass(frozen=True)
class Screen:
    passages: list[Passage]
    slides: float
    """The share of the upload that is slides or the like."""
    frames: dict[int, str]
    """Those that show a passage and are no keyframe, as JPEG in base64, numbered on from the keyframes."""


class ScreenText(Extractor[Screen]):
    """The file is opened again only if a keyframe shows text."""

    name = "screen-text"
    result = Screen
    model = "pp-ocrv6-small-1"
    slow = True

    def __init__(self, resources: Resources) -> None:
        from app.encoders.ocr import Ocr

        super().__init__(resources)
        self._ocr = Ocr()

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return settings.screen_text

    @classmethod
    def wants(cls, form: Form, results: Results) -> bool:
        """Not sound without pictures."""
        return KeyframeVectors.name in results or Sound.name not in results

    def extract(self, inputs: Inputs) -> Screen | None:
        keyframes = list(inputs.keyframes)
        frames = self._frames(inputs, keyframes)
        pages = [self._page(frame) for frame in frames]
        if not (passages := screen_passages(pages)):
            return None
        slides = sum(page.is_slide for page in pages) / len(pages)
        return _with_frames(passages, slides, frames, keyframes)

    def _frames(self, inputs: Inputs, keyframes: Sequence[Keyframe]) -> list[Keyframe]:
        with_text = sum(self._shows_text(keyframe.picture()) for keyframe in keyframes)
        if not with_text:
            return []
        looks = _LOOKS if 2 * with_text >= len(keyframes) else MAX_KEYFRAMES
        frames = inputs.decode("app.media.legible_frames:legible_frames", inputs.paths, looks, MOST_FRAMES)
        return sorted(frames, key=lambda frame: frame.seconds or 0)

    def _shows_text(self, picture: Picture) -> bool:
        boxes = self._ocr.glance(picture)
        return sum(box.width * box.height for box in boxes if not box.is_marginal) >= _LEAST_AREA

    def _page(self, frame: Keyframe) -> Page:
        from app.media.legible_frames import is_drawn

        picture = frame.picture()
        drawn = is_drawn(picture)
        lines = list(self._ocr.read(picture)) if drawn or self._shows_text(picture) else []
        return Page(lines, drawn, frame.seconds)


def _with_frames(
    passages: Sequence[Passage], slides: float, frames: Sequence[Keyframe], keyframes: Sequence[Keyframe]
) -> Screen:
    """The passages, which name their places in `frames`, with the numbers that the API serves."""
    is_one_picture = len(frames) == len(keyframes) == 1
    same = {one.seconds: at for at, one in enumerate(keyframes) if one.seconds is not None or is_one_picture}
    numbers: dict[int | None, int] = {}
    others: dict[int, str] = {}
    for at, frame in enumerate(frames):
        if frame.seconds in same:
            numbers[at] = same[frame.seconds]
        elif any(passage.keyframe == at for passage in passages):
            numbers[at] = len(keyframes) + len(others)
            others[numbers[at]] = _small_jpeg(frame.picture())
    return Screen([one._replace(keyframe=numbers[one.keyframe]) for one in passages], slides, others)


def _small_jpeg(picture: Picture) -> str:
    from app.media.display import resized

    scale = min(_EVIDENCE_SIDE / max(picture.shape), 1)
    height, width = (max(round(side * scale), 1) for side in picture.shape[:2])
    return b64encode(Keyframe.of(resized(picture, width, height), quality=_EVIDENCE_QUALITY).jpeg).decode()
