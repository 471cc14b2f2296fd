"""Converts a Whisper checkpoint for CTranslate2: `python -m app.encoders.whisper_convert CHECKPOINT TARGET`.

CTranslate2's own converter needs PyTorch, so its description of the model is filled in here.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from app.runtime.arrays import Floats


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._file: Any = safe_open(folder / "model.safetensors", "np")

    def tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(f"model.{name}"), np.float32)

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers become one, whose output is theirs side by side. Whisper's keys have no bias."""
        weights = [self.tensor(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self.tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def attention(self, spec: Any, name: str, *groups: str) -> None:
        """A group names the projections of queries, keys and values that are made in one step."""
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, [*groups, ["out"]], strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group))

    def stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self.tensor(f"{name}.embed_positions.weight")
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            at = f"{name}.layers.{number}"
            self.attention(layer.self_attention, f"{at}.self_attn", "qkv")
            if name == "decoder":
                self.attention(layer.attention, f"{at}.encoder_attn", "q", "kv")
            self.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{at}.fc1")
            self.linear(layer.ffn.linear_1, f"{at}.fc2")


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    if config.get("model_type") != "whisper":
        raise ValueError("it is not a Whisper model")
    sizes = (f"{stack}_{size}" for stack in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec, checkpoint = WhisperSpec(*(config[size] for size in sizes)), Checkpoint(source)
    checkpoint.linear(spec.encoder.conv1, "encoder.conv1")
    checkpoint.linear(spec.encoder.conv2, "encoder.conv2")
    checkpoint.stack(spec.encoder, "encoder")
    checkpoint.stack(spec.decoder, "decoder")
    embeddings = checkpoint.tensor("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    times = [f"<|{step / 50:.2f}|>" for step in range(len(embeddings) - len(ids))]  # if the file lacks them
    spec.register_vocabulary([*sorted(ids, key=ids.__getitem__), *times])
    generation = json.loads((source / "generation_config.json").read_text())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
