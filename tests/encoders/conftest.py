import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from sentencepiece import SentencePieceTrainer

WIDTH, WIDE = 64, 128


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("app.encoders.model_cache.user_cache_path", lambda *_, **__: tmp_path / "cache")
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.fixture
def checkpoint(tmp_path):
    """A SigLIP of one layer, with random weights, that sees 32 × 32 pixels and reads 8 tokens."""
    square, norm = (WIDTH, WIDTH), (WIDTH,)
    mlp = {"mlp.fc1": (WIDE, WIDTH), "mlp.fc2": (WIDTH, WIDE)}
    block = {f"self_attn.{part}_proj": square for part in ("q", "k", "v", "out")}
    block |= {"layer_norm1": norm, "layer_norm2": norm, **mlp}
    body = {f"encoder.layers.0.{name}": shape for name, shape in block.items()}
    head = {
        f"head.{name}": shape
        for name, shape in {"attention.out_proj": square, "layernorm": norm, **mlp}.items()
    }
    towers = {
        "vision": {**body, **head, "embeddings.patch_embedding": (WIDTH, 3, 8, 8), "post_layernorm": norm},
        "text": {**body, "final_layer_norm": norm, "head": square},
    }
    shapes = {
        "vision_model.embeddings.position_embedding.weight": (16, WIDTH),
        "vision_model.head.probe": (1, 1, WIDTH),
        "vision_model.head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "vision_model.head.attention.in_proj_bias": (3 * WIDTH,),
        "text_model.embeddings.position_embedding.weight": (8, WIDTH),
        "text_model.embeddings.token_embedding.weight": (16, WIDTH),
    }
    for tower, layers in towers.items():
        for name, shape in layers.items():
            shapes |= {f"{tower}_model.{name}.weight": shape, f"{tower}_model.{name}.bias": shape[:1]}

    folder, random = tmp_path / "checkpoint", np.random.default_rng(0)
    folder.mkdir()
    tensors = {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    sizes = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = {"model_type": "siglip", "vision_config": sizes, "text_config": sizes}
    (folder / "config.json").write_text(json.dumps(config))
    SentencePieceTrainer.train(
        sentence_iterator=iter(["cat dog"]),
        model_prefix=folder / "tokenizer",
        model_type="char",
        pad_id=3,
        minloglevel=2,
    )
    return folder
