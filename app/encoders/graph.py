"""Writes ONNX graphs from NumPy weights, with linear layers in float32 or 8 bits."""

import shutil
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from app.runtime.arrays import Floats

RUNTIME_OPERATORS = {"FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
NORMAL_RANGE = 4.0  # standard deviations that fit into a byte
GELU_FLOOR = 0.17  # GELU never falls below minus this
GELU_ZERO = 16  # the byte that stands for zero after GELU

Operand = str | NDArray[Any] | np.generic


class Spread(Enum):
    """What is known of a layer's input, which decides how it is rounded to bytes."""

    NORMAL = auto()
    SIGNED = auto()
    GELU = auto()


class Graph:
    """Values are referred to by name; an array given in place of a name becomes a constant.

    A `fast` graph may approximate; any other computes what the checkpoint defines, in float32.
    """

    def __init__(self, fast: bool) -> None:
        self.fast = fast
        self._graph = onnx.GraphProto(name="tower")

    def input(self, name: str, dtype: type[np.generic]) -> str:
        self._graph.input.append(_declare(name, dtype))
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(kind, 1, *operands, **attributes)[0]

    def ops(self, kind: str, results: int, *operands: Operand, **attributes: Any) -> list[str]:
        inputs = [value if isinstance(value, str) else self._constant(value) for value in operands]
        outputs = [f"{kind}{len(self._graph.node)}.{index}" for index in range(results)]
        domain = "com.microsoft" if kind in RUNTIME_OPERATORS else ""
        self._graph.node.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, np.array(shape))

    def linear(self, x: str, weights: Floats, bias: Floats, spread: Spread | None = None) -> str:
        """`x @ weights + bias`. Without a `spread`, the product stays in float32.

        Where the input's size is not known, each token is scaled by its own peak: a few tokens are
        hundreds of times larger than the rest.
        """
        if spread is None or not self.fast:
            return self.op("Add", self.op("MatMul", x, weights), bias)
        rounded, scales = round_weights(weights)
        zero = np.uint8(GELU_ZERO if spread is Spread.GELU else 128)
        if spread is Spread.NORMAL:
            step = np.float32(NORMAL_RANGE / 127)
            small = self.op("QuantizeLinear", x, step, zero)
            return self.op("MatMulIntegerToFloat", small, rounded, step, scales, zero, "", bias)
        if spread is Spread.GELU:
            step, least = np.float32(1 / (255 - GELU_ZERO)), GELU_FLOOR * (255 - GELU_ZERO) / GELU_ZERO
            sizes = x
        else:
            step, least = np.float32(1 / 127), 1e-6
            sizes = self.op("Abs", x)
        peak = self.op("Max", self.op("ReduceMax", sizes, axes=[-1]), np.float32(least))
        small = self.op("QuantizeLinear", self.op("Mul", x, self.op("Reciprocal", peak)), step, zero)
        product = self.op("MatMulIntegerToFloat", small, rounded, step, scales, zero)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def save(self, output: str, path: Path) -> None:
        """The weights go into a file beside `path`, which the runtime maps instead of parsing."""
        self._graph.output.append(_declare(output, np.float32))
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=8)
        weights = path.with_suffix(".weights")
        weights.unlink(missing_ok=True)
        onnx.save(model, path, save_as_external_data=True, location=weights.name, size_threshold=16384)
        if weights.exists():
            shutil.copymode(path, weights)  # onnx makes it private, whatever the umask

    def _constant(self, value: NDArray[Any] | np.generic) -> str:
        name = f"constant{len(self._graph.initializer)}"
        array = np.asarray(value, np.float32 if value.dtype.kind == "f" else None)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name


def round_weights(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Signed bytes, and a scale for each column, such that no product saturates.

    x86 without VNNI adds the products of rows 2i and 2i+1 in 16 bits. An input is at most 255, so
    that sum is safe while the two weights add up to at most 128. This keeps half a bit more than
    the usual remedy of 7-bit weights.
    """
    pairs = weights[0::2] + weights[1::2]
    peaks = np.maximum(np.abs(weights).max(axis=0), np.abs(pairs).max(axis=0))
    scales = np.maximum(peaks, 1e-12) / 127
    return np.rint(weights / scales).astype(np.int8), scales


def _declare(name: str, dtype: type[np.generic]) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None)
