"""Runs a saved graph on ONNX Runtime."""

from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from app.runtime.arrays import Floats


class Session:
    """Takes one input and gives one vector. Many threads may share it, and its one copy of the weights."""

    def __init__(self, graph: Path | bytes, threads: int = 1) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # decoders need the cores
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, value: NDArray[Any]) -> Floats:
        vector: Floats = self.batch(value)[0]
        return vector

    def batch(self, values: NDArray[Any]) -> Floats:
        """For a graph that takes several inputs at once: a result for each."""
        results: Floats = self._session.run(None, {self._input: values})[0]
        return results
