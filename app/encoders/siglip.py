"""SigLIP 2 on ONNX Runtime: pictures and text in one vector space."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from app.encoders.base import Encoder, unit_rows
from app.encoders.session import Session
from app.encoders.siglip_files import DEFAULT_MODEL, PICTURE_TOWER, TEXT_TOWER, prepare
from app.runtime.arrays import Floats, Picture

__all__ = ["DEFAULT_MODEL", "SiglipEncoder", "SiglipText", "prepare"]


class SiglipEncoder(Encoder):
    """The picture tower. `source` is a hub id or a folder; `threads` is how many one call may use."""

    def __init__(self, source: str = DEFAULT_MODEL, threads: int = 1) -> None:
        model = prepare(source, PICTURE_TOWER)
        self.space, self._side = model.space, model.side
        self._tower = Session(model.folder / "vision.onnx", threads)

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        vectors = np.empty((len(pictures), self.dimensions), np.float32)
        for row, picture in enumerate(pictures):
            pixels = np.asarray(Image.fromarray(picture).resize((self._side,) * 2, Image.Resampling.BILINEAR))
            vectors[row] = self._tower(pixels)
        return unit_rows(vectors)


class SiglipText:
    """The text tower. Its table of 256,000 tokens stays on disk, and only the rows in use are read."""

    def __init__(self, source: str = DEFAULT_MODEL, threads: int = 1) -> None:
        model = prepare(source, TEXT_TOWER)
        self.space = model.space
        self._tower = Session(model.folder / "text.onnx", threads)
        self._tokenizer = SentencePieceProcessor(str(model.folder / "tokenizer.model"))
        self._tokens = np.load(model.folder / "tokens.npy", mmap_mode="r")
        self._length = model.text_length

    def embed(self, texts: Sequence[str]) -> Floats:
        """A float32 row of unit length for each text. What lies past 63 tokens is not read."""
        vectors = np.empty((len(texts), self.space.dimensions), np.float32)
        for row, text in enumerate(texts):
            # The tower was trained on lower-case text, and attends to the padding too.
            ids = [*self._tokenizer.encode(text.lower())[: self._length - 1], self._tokenizer.eos_id()]
            ids += [self._tokenizer.pad_id()] * (self._length - len(ids))
            vectors[row] = self._tower(self._tokens[ids][None].astype(np.float32))
        return unit_rows(vectors)
