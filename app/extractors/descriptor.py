"""The audiovisual descriptor of Toderici et al., for the classifiers. It reads the whole file."""

from app.errors import InvalidInput, TooLarge
from app.extractors.base import Extractor
from app.extractors.inputs import Inputs
from app.runtime.arrays import Floats, packed, unpacked
from app.runtime.settings import Settings


class Descriptor(Extractor[Floats]):
    """Nothing for a file that gave keyframes but cannot be played through."""

    name = "descriptor"
    model = "toderici-1"
    slow, awaited = True, False
    dumps, loads = staticmethod(packed), staticmethod(unpacked)

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return settings.descriptor

    def extract(self, inputs: Inputs) -> Floats | None:
        from app.descriptor.codebook import PICTURES, Codebook, learn

        data = self.resources.codebook(self.name, PICTURES, lambda pictures: learn(pictures).to_bytes())
        arguments = inputs.paths, Codebook.from_bytes(data)
        try:
            yielded: list[Floats] = list(inputs.decode("app.descriptor.extraction:describe", *arguments))
        except (InvalidInput, TooLarge):
            return None
        return yielded[-1]
