"""Whether a file has sound or captions, so that no slow work is queued for one that has neither."""

from contextlib import suppress

from app.errors import TooLarge, UnreadableMedia
from app.extractors.base import Extractor
from app.extractors.inputs import Inputs
from app.runtime.settings import Settings


class Tracks(Extractor[list[str]]):
    name = "tracks"
    result = list[str]
    model = "ffmpeg"

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return settings.speech

    def extract(self, inputs: Inputs) -> list[str] | None:
        found: list[str] = []
        if len(inputs.paths) == 1:
            with suppress(UnreadableMedia, TooLarge):
                found.extend(inputs.decode("app.media.subtitles:tracks", inputs.paths[0]))
        return found or None
