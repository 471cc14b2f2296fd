"""Converts the text encoder's checkpoint: `python -m app.encoders.minilm_convert CHECKPOINT TARGET`."""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from app.encoders.bert import Tensors, write_layers
from app.encoders.minilm_files import LAYERS, MOST_TOKENS, SHARED_LAYERS, TOKENIZER


def checkpoint_tensors(checkpoint: Path) -> Tensors:
    file: Any = safe_open(checkpoint / "model.safetensors", "np")
    return lambda name: np.asarray(file.get_tensor(name), np.float32)


def convert(checkpoint: Path, target: Path) -> None:
    tensor = checkpoint_tensors(checkpoint)
    write_layers(tensor, range(SHARED_LAYERS), target / "lower.onnx")
    write_layers(tensor, range(SHARED_LAYERS, LAYERS), target / "upper.onnx")
    np.save(target / "tokens.npy", tensor("embeddings.word_embeddings.weight").astype(np.float16))
    positions = tensor("embeddings.position_embeddings.weight")[:MOST_TOKENS]
    np.save(target / "positions.npy", positions + tensor("embeddings.token_type_embeddings.weight")[0])
    shutil.copyfile(checkpoint / TOKENIZER, target / TOKENIZER)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
