"""LightGBM's trees as an ONNX graph, which ONNX Runtime walks in less than half of LightGBM's own time."""

from collections import defaultdict
from typing import Any

import numpy as np

_DOMAIN = "ai.onnx.ml"


def forest_graph(text: str) -> bytes:
    """From a saved model whose splits are all numeric. The graph gives a row of log-odds."""
    from onnx import TensorProto, helper  # slow to import, and only a process that ranks needs it

    listed: dict[str, Any] = defaultdict(list)
    for number, block in enumerate(text.partition("end of trees")[0].split("\nTree=")[1:]):
        tree = dict(line.split("=") for line in block.splitlines() if "=" in line)
        for name, values in _attributes(number, tree).items():
            listed[name] += values
    nodes = [
        helper.make_node("TreeEnsembleRegressor", ["x"], ["column"], domain=_DOMAIN, n_targets=1, **listed),
        helper.make_node("Transpose", ["column"], ["y"]),
    ]
    x, y = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in "xy")
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_DOMAIN, 3)]
    model = helper.make_model(helper.make_graph(nodes, "forest", x, y), opset_imports=versions, ir_version=8)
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
