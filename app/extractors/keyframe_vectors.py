"""A vector for each keyframe, from the site's picture encoder."""

import numpy as np

from app.extractors.base import Extractor
from app.extractors.inputs import Inputs
from app.runtime.arrays import Floats, packed, unpacked


class KeyframeVectors(Extractor[Floats]):
    """A row for each keyframe, in time order. The model is the name of the encoder's space."""

    name = "keyframe-vectors"

    def extract(self, inputs: Inputs) -> Floats | None:
        if not (encoder := inputs.encoder):
            return None
        rows = inputs.map_keyframes(lambda keyframe: encoder.encode([keyframe.picture()])[0])
        return np.array(rows) if rows else None

    def model_for(self, inputs: Inputs) -> str:
        return inputs.encoder.name if inputs.encoder else ""

    @classmethod
    def dumps(cls, result: Floats) -> bytes:
        return len(result[0]).to_bytes(4, "little") + packed(result)

    @classmethod
    def loads(cls, data: bytes) -> Floats:
        return unpacked(data[4:]).reshape(-1, int.from_bytes(data[:4], "little"))
