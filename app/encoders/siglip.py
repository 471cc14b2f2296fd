"""SigLIP 2 on ONNX Runtime: pictures and text in one vector space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image
from sentencepiece import SentencePieceProcessor

from app.arrays import Floats, Picture
from app.encoders.base import Encoder, unit_rows
from app.encoders.model_cache import DEFAULT_MODEL, prepare

__all__ = ["DEFAULT_MODEL", "SiglipEncoder", "SiglipText", "prepare"]


class SiglipEncoder(Encoder):
    """The picture tower. `source` is a hub id or a folder; `threads` is how many one call may use."""

    def __init__(self, source: str = DEFAULT_MODEL, threads: int = 1) -> None:
        model = prepare(source)
        self.space, self._side = model.space, model.side
        self._session = open_session(model.folder / "vision.onnx", threads)

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        vectors = np.empty((len(pictures), self.dimensions), np.float32)
        for row, picture in enumerate(pictures):
            pixels = np.asarray(Image.fromarray(picture).resize((self._side,) * 2, Image.Resampling.BILINEAR))
            vectors[row] = self._session.run(None, {"pixels": pixels})[0]
        return unit_rows(vectors)


class SiglipText:
    """The text tower."""

    def __init__(self, source: str = DEFAULT_MODEL, threads: int = 1) -> None:
        model = prepare(source)
        self.space = model.space
        self._session = open_session(model.folder / "text.onnx", threads)
        self._tokenizer = SentencePieceProcessor(str(model.folder / "tokenizer.model"))
        self._tokens = np.load(model.folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(model.folder / "positions.npy")

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = np.empty((len(texts), self.space.dimensions), np.float32)
        for row, text in enumerate(texts):
            ids = [*self._tokenizer.encode(text.lower())[:63], 1]
            tokens = self._tokens[ids + [0] * (64 - len(ids))] + self._positions
            feed = {"tokens": tokens[None], "counts": np.ones((1, 64, 1), np.float32)}
            vectors[row] = self._session.run(None, feed)[0]
        return unit_rows(vectors)


def open_session(graph: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
