"""The transformer that both SigLIP towers are made of, as ONNX operators.

A few channels of its hidden state are far larger than the rest, which ruins 8-bit products. So the
state is kept in a randomly rotated basis, where every channel is about normal. The rotation and
the layer norms' gains are folded into the weights, and cost nothing at run time.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.encoders.graph import Graph, Spread
from app.runtime.arrays import Floats

Layer = tuple[Floats, Floats]
"""Weights (inputs × outputs) and bias."""


@dataclass(frozen=True)
class Sizes:
    """A tower's entry in `config.json`, which leaves out whatever has these default values."""

    hidden_size: int = 768
    num_attention_heads: int = 12
    num_hidden_layers: int = 12
    layer_norm_eps: float = 1e-6


class Transformer:
    def __init__(self, graph: Graph, tensor: Callable[[str], Floats], sizes: Sizes) -> None:
        self.graph, self.tensor, self.sizes = graph, tensor, sizes
        self.rotation = _rotation(sizes.hidden_size)
        heads = sizes.num_attention_heads
        self._head_rotation = np.kron(np.eye(heads, dtype=np.float32), _rotation(sizes.hidden_size // heads))

    def layer(self, name: str) -> Layer:
        return self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias")

    def normalise(self, x: str) -> str:
        ones = np.ones(self.sizes.hidden_size)
        return self.graph.op("LayerNormalization", x, ones, 0 * ones, epsilon=self.sizes.layer_norm_eps)

    def after_norm(self, norm: str, layer: Layer) -> Layer:
        """`layer`, changed to read the rotated state straight from `normalise`."""
        (gain, shift), (weights, bias) = self.layer(norm), layer
        return self.rotation.T @ (gain[:, None] * weights), shift @ weights + bias

    def into_state(self, layer: Layer) -> Layer:
        """`layer`, changed to write in the rotated basis."""
        return layer[0] @ self.rotation, layer[1] @ self.rotation

    def attend(self, x: str, index: int, counts: str = "") -> str:
        """The state after one layer's attention.

        `counts` (1 × tokens × 1) says how many of the original tokens each one stands for.
        """
        graph, name = self.graph, f"encoder.layers.{index}"
        q, k, v = (self.layer(f"{name}.self_attn.{part}_proj") for part in "qkv")
        v = v[0] @ self._head_rotation, v[1] @ self._head_rotation
        mixed = graph.op(
            "MultiHeadAttention",
            *self._read(x, f"{name}.layer_norm1", [q, k, v], uneven=index == 0),
            *("", "", counts and self._attention_bias(counts)),
            num_heads=self.sizes.num_attention_heads,
        )
        weights, bias = self.into_state(self.layer(f"{name}.self_attn.out_proj"))
        return graph.op("Add", x, graph.linear(mixed, self._head_rotation.T @ weights, bias, Spread.SIGNED))

    def feed_forward(self, x: str, index: int) -> str:
        """The state after one layer's second half."""
        graph, name = self.graph, f"encoder.layers.{index}"
        [wide] = self._read(x, f"{name}.layer_norm2", [self.layer(f"{name}.mlp.fc1")], uneven=index == 0)
        narrow = self.into_state(self.layer(f"{name}.mlp.fc2"))
        return graph.op("Add", x, graph.linear(graph.op("FastGelu", wide), *narrow, Spread.GELU))

    def _read(self, x: str, norm: str, layers: list[Layer], uneven: bool) -> list[str]:
        """Each of `layers`, applied to the normalised state.

        The first layer's gains are so `uneven` that rounding before them would cost more accuracy
        than all other layers together. There the channels are weighed in float32 first.
        """
        graph, normal, spread = self.graph, self.normalise(x), Spread.NORMAL
        layers = [self.after_norm(norm, layer) for layer in layers]
        if uneven:
            rotation, spread = self.rotation, Spread.SIGNED
            importance = np.linalg.norm(rotation @ np.hstack([w for w, _ in layers]), axis=1) + 1e-4
            normal = graph.op("MatMul", normal, rotation.T * importance @ rotation)
            layers = [(rotation.T / importance @ rotation @ weights, bias) for weights, bias in layers]
        return [graph.linear(normal, *layer, spread) for layer in layers]

    def _attention_bias(self, counts: str) -> str:
        """Adding log n to a key's score makes it weigh as much as n copies of it."""
        graph = self.graph
        column = graph.op("Unsqueeze", graph.op("Log", counts), np.array([1]))
        return graph.op("Expand", graph.op("Transpose", column, perm=[0, 1, 3, 2]), graph.op("Shape", column))


def _rotation(size: int) -> Floats:
    """A random orthogonal matrix that leaves (1, …, 1) in place, and so commutes with layer norm."""
    random = np.random.default_rng(0)
    first, second = (
        np.linalg.qr(np.column_stack([np.ones(size), random.normal(size=(size, size - 1))]))[0]
        for _ in range(2)
    )
    rotation: Floats = (first @ second.T).astype(np.float32)
    return rotation
