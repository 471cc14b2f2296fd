"""The layers of a BERT encoder, as ONNX operators."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from app.encoders.graph import Graph, Spread
from app.runtime.arrays import Floats

Tensors = Callable[[str], Floats]
"""Gives a checkpoint's tensor by its name."""
HEADS = 12
NORM_EPSILON = 1e-12


def write_layers(tensor: Tensors, layers: range, path: Path, fast: bool = True) -> None:
    """A graph from the states before these layers (texts × tokens × width) to the states after them."""
    graph = Graph(fast)

    def linear(x: str, name: str, spread: Spread = Spread.SIGNED) -> str:
        return graph.linear(x, tensor(f"{name}.weight").T, tensor(f"{name}.bias"), spread)

    def normalised(x: str, name: str) -> str:
        gain, shift = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")
        return graph.op("LayerNormalization", x, gain, shift, epsilon=NORM_EPSILON)

    x = graph.input("states", np.float32)
    if layers.start == 0:
        x = normalised(x, "embeddings")
    for name in (f"encoder.layer.{index}" for index in layers):
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        weights, bias = (
            np.concatenate([tensor(f"{p}.{kind}") for p in parts]) for kind in ("weight", "bias")
        )
        projected = graph.ops("Split", 3, graph.linear(x, weights.T, bias, Spread.SIGNED), axis=-1)
        mixed = graph.op("MultiHeadAttention", *projected, num_heads=HEADS)
        attended = graph.op("Add", x, linear(mixed, f"{name}.attention.output.dense"))
        x = normalised(attended, f"{name}.attention.output")
        wide = graph.op("FastGelu", linear(x, f"{name}.intermediate.dense"))
        x = normalised(
            graph.op("Add", x, linear(wide, f"{name}.output.dense", Spread.GELU)), f"{name}.output"
        )
    graph.save(x, path)
