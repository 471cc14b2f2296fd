"""Converts a SigLIP 2 checkpoint: `python -m app.encoders.convert CHECKPOINT TARGET`."""

import hashlib
import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from app.encoders.base import SIGLIP, unit_rows
from app.encoders.graph import Graph
from app.encoders.session import Session
from app.encoders.towers import picture_tower, text_tower
from app.encoders.transformer import Sizes, Transformer
from app.runtime.arrays import Floats

PROBES = 3
LEAST_AGREEMENT = 0.95  # mean cosine of the fast graph to float32; overflowing products fall far below
TOWERS = {"vision": picture_tower, "text": text_tower}


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text())
        if self._config.get("model_type") != "siglip":
            raise ValueError("it is not a SigLIP 2 model of fixed resolution")
        self._file: Any = safe_open(folder / "model.safetensors", "np")

    def tensors(self, tower: str) -> Callable[[str], Floats]:
        return lambda name: np.asarray(self._file.get_tensor(f"{tower}_model.{name}"), np.float32)

    def write_graph(self, tower: str, path: Path, fast: bool) -> None:
        stated = self._config[f"{tower}_config"]
        sizes = Sizes(**{size.name: stated[size.name] for size in fields(Sizes) if size.name in stated})
        graph = Graph(fast)
        graph.save(TOWERS[tower](Transformer(graph, self.tensors(tower), sizes)), path)

    def write_checked_graph(self, tower: str, path: Path, probes: NDArray[Any]) -> None:
        """The fast graph if it agrees with float32 on this machine, and otherwise float32."""

        def attempt(fast: bool) -> Floats:
            self.write_graph(tower, path, fast)
            return unit_rows(np.array(list(map(Session(path), probes))))

        agreement = (attempt(fast=False) * attempt(fast=True)).sum(axis=1).mean()
        if not agreement >= LEAST_AGREEMENT:
            self.write_graph(tower, path, fast=False)


def convert(source: Path, target: Path) -> None:
    checkpoint, random = Checkpoint(source), np.random.default_rng(0)
    vision, text = checkpoint.tensors("vision"), checkpoint.tensors("text")

    width, *_, patch = vision("embeddings.patch_embedding.weight").shape
    side = patch * round(len(vision("embeddings.position_embedding.weight")) ** 0.5)
    blotches = [cv2.resize(random.integers(0, 256, (8, 8, 3), np.uint8), (side, side)) for _ in range(PROBES)]
    checkpoint.write_checked_graph("vision", target / "vision.onnx", np.array(blotches))

    tokens = text("embeddings.token_embedding.weight").astype(np.float16)
    np.save(target / "tokens.npy", tokens)
    length = len(text("embeddings.position_embedding.weight"))
    ids = random.integers(len(tokens), size=(PROBES, 1, length)) * (np.arange(length) < 4)  # the rest pads
    texts = tokens[ids].astype(np.float32)
    del tokens
    checkpoint.write_checked_graph("text", target / "text.onnx", texts)
    shutil.copyfile(source / "tokenizer.model", target / "tokenizer.model")

    with (source / "model.safetensors").open("rb") as weights:
        name = f"{SIGLIP}:{hashlib.file_digest(weights, 'sha256').hexdigest()[:8]}"
    facts = {"name": name, "dimensions": width, "side": side, "text_length": length}
    (target / "model.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
