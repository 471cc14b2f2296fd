"""LightGBM's trees as an ONNX graph, which ONNX Runtime walks in half of LightGBM's own time."""

import runpy
from collections import defaultdict
from importlib.metadata import distribution
from typing import Any

import numpy as np

# Only the format's messages. Importing the package loads ml_dtypes, which adds a second to every start.
_ONNX = runpy.run_path(str(distribution("onnx").locate_file("onnx/onnx_ml_pb2.py")))
_DOMAIN = "ai.onnx.ml"
_KINDS = {int: "ints", float: "floats", bytes: "strings"}


def forest_graph(text: str) -> bytes:
    """From a saved model whose splits are all numeric. The graph gives a row of log-odds."""
    listed: dict[str, list[Any]] = defaultdict(list)
    for number, block in enumerate(text.partition("end of trees")[0].split("\nTree=")[1:]):
        tree = dict(line.split("=") for line in block.splitlines() if "=" in line)
        for name, values in _attributes(number, tree).items():
            listed[name] += values
    attributes: list[dict[str, Any]] = [{"name": "n_targets", "type": "INT", "i": 1}]
    for name, values in listed.items():
        kind = _KINDS[type(values[0])]
        attributes.append({"name": name, "type": kind.upper(), kind: values})
    walk = {"op_type": "TreeEnsembleRegressor", "domain": _DOMAIN, "attribute": attributes}
    nodes = [
        walk | {"input": ["x"], "output": ["column"]},
        {"op_type": "Transpose", "input": ["column"], "output": ["y"]},
    ]
    floats = {"tensor_type": {"elem_type": _ONNX["TensorProto"].FLOAT}}
    x, y = ([{"name": name, "type": floats}] for name in "xy")
    versions = [{"domain": "", "version": 17}, {"domain": _DOMAIN, "version": 3}]
    graph = {"name": "forest", "node": nodes, "input": x, "output": y}
    model = _ONNX["ModelProto"](graph=graph, opset_import=versions, ir_version=8)
    return bytes(model.SerializeToString())


def _attributes(number: int, tree: dict[str, str]) -> dict[str, list[Any]]:
    """The splits are numbered first, then the leaves. LightGBM writes the child that is leaf n as ~n."""
    exact, values = (np.array(tree[name].split(), float) for name in ("threshold", "leaf_value"))
    splits, leaves = len(exact), len(values)
    # Rounded down, so that every float32 feature falls on the same side as in LightGBM.
    thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)

    def children(side: str) -> list[int]:
        return [child if child >= 0 else splits + ~child for child in map(int, tree[side].split())]

    return {
        "nodes_treeids": [number] * (splits + leaves),
        "nodes_nodeids": list(range(splits + leaves)),
        "nodes_modes": [b"BRANCH_LEQ"] * splits + [b"LEAF"] * leaves,
        "nodes_featureids": [*map(int, tree["split_feature"].split())] + [0] * leaves,
        "nodes_values": thresholds.tolist() + [0.0] * leaves,
        "nodes_truenodeids": children("left_child") + [0] * leaves,
        "nodes_falsenodeids": children("right_child") + [0] * leaves,
        "target_treeids": [number] * leaves,
        "target_nodeids": list(range(splits, splits + leaves)),
        "target_ids": [0] * leaves,
        "target_weights": values.tolist(),
    }
