"""Merges a picture's most alike patches part-way through the tower, so that later layers do less."""

import numpy as np

from app.encoders.graph import Graph

WEIGHTING = 0.5  # 0 ignores how many patches a token already stands for; 1 is Ward's criterion


def merge_tokens(graph: Graph, x: str, counts: str, fewer: int) -> tuple[str, str]:
    """`x` (1 × tokens × width) with `fewer` tokens less, and how many patches each now stands for.

    The tokens that lie closest to an earlier one go, each averaged into the nearest that stays.
    """
    op, first = graph.op, np.array([0])
    tokens, sizes = op("Squeeze", x, first), op("Squeeze", counts, first)
    squares = op("ReduceSumSquare", tokens, axes=[1])
    distances = op("Add", op("Gemm", tokens, tokens, squares, alpha=-2.0, transB=1), op("Transpose", squares))
    lightness = op("Pow", sizes, np.float32(-WEIGHTING))
    costs = op("Div", distances, op("Add", lightness, op("Transpose", lightness)))
    not_earlier = op("Trilu", op("Expand", np.float32(1e12), op("Shape", costs)))
    gaps = op("ReduceMin", op("Add", costs, not_earlier), axes=[1], keepdims=0)
    _, staying = graph.ops("TopK", 2, gaps, op("Sub", op("Shape", gaps), np.array([fewer])))
    # Each token that stays must be its own nearest, even beside an identical one.
    apart = op("Sub", distances, op("Mul", op("EyeLike", distances), np.float32(1e12)))
    joins = op("Hardmax", op("Neg", op("Gather", apart, staying)), axis=0)
    shares = op("Mul", joins, op("Transpose", sizes))
    totals = op("ReduceSum", shares, np.array([1]))
    merged = op("MatMul", op("Div", shares, totals), tokens)
    return op("Unsqueeze", merged, first), op("Unsqueeze", totals, first)
