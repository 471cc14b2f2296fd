"""A summary of a few seconds of the sound, for the classifiers."""

from contextlib import suppress

from app.errors import TooLarge, UnreadableMedia
from app.extractors.base import Extractor
from app.extractors.inputs import Inputs
from app.runtime.arrays import Floats, packed, unpacked


class Sound(Extractor[Floats]):
    """Nothing for pictures, or for a file that is silent."""

    name = "sound"
    model = "summary-1"
    dumps, loads = staticmethod(packed), staticmethod(unpacked)

    def extract(self, inputs: Inputs) -> Floats | None:
        heard: list[Floats] = []
        if len(inputs.paths) == 1:
            with suppress(UnreadableMedia, TooLarge):
                heard.extend(inputs.decode("app.classifiers.sound:listen", inputs.paths[0]))
        return heard[0] if heard else None
