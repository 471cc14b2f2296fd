"""Converts a SigLIP 2 checkpoint: `python -m app.encoders.convert CHECKPOINT TARGET`."""

import hashlib
import json
import shutil
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
from safetensors import safe_open

from app.encoders.graph import Graph
from app.encoders.towers import picture_tower, text_tower
from app.encoders.transformer import Sizes, Transformer


def convert(checkpoint: Path, target: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_text())
    file = safe_open(checkpoint / "model.safetensors", "np")
    for name, tower in ("vision", picture_tower), ("text", text_tower):
        stated = config[f"{name}_config"]
        sizes = Sizes(**{f.name: stated[f.name] for f in fields(Sizes) if f.name in stated})
        graph = Graph(True)
        model = Transformer(graph, lambda key: file.get_tensor(f"{name}_model.{key}"), sizes)
        graph.save(tower(model), target / f"{name}.onnx")
    np.save(target / "tokens.npy", model.tensor("embeddings.token_embedding.weight").astype(np.float16))
    np.save(target / "positions.npy", model.tensor("embeddings.position_embedding.weight"))
    shutil.copyfile(checkpoint / "tokenizer.model", target / "tokenizer.model")
    with (checkpoint / "model.safetensors").open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest()
    facts = {"name": f"siglip:{digest[:8]}", "dimensions": 768, "side": 224}
    (target / "model.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
