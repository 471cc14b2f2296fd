import numpy as np
import pytest

from app.encoders.graph import Graph, Spread, round_weights
from app.encoders.merging import merge_tokens
from app.encoders.session import Session


@pytest.fixture
def run(tmp_path):
    def run(build, x):
        graph = Graph(fast=True)
        graph.save(build(graph, graph.input("x", np.float32)), tmp_path / "graph.onnx")
        return Session(tmp_path / "graph.onnx")(np.float32(x)[None])

    return run


def test_no_pair_of_rounded_weights_can_overflow_16_bits():
    rounded, _ = round_weights(np.random.default_rng(0).normal(size=(512, 512)))
    assert 255 * np.abs(rounded[0::2].astype(int) + rounded[1::2]).max() <= 32767


@pytest.mark.parametrize("spread", Spread)
def test_the_largest_products_do_not_saturate(run, spread):
    product = run(lambda graph, x: graph.linear(x, np.ones((64, 8)), np.ones(8), spread), np.full((4, 64), 4))
    assert product == pytest.approx(np.full((4, 8), 257), rel=0.01)


@pytest.mark.parametrize("spread", [Spread.SIGNED, Spread.GELU])
def test_a_huge_token_does_not_blur_the_others(run, spread):
    x = np.array([[1000, 0], [3, 1]])
    assert run(lambda graph, x: graph.linear(x, np.eye(2), np.zeros(2), spread), x) == pytest.approx(
        x, rel=0.01
    )


@pytest.mark.parametrize(
    ("tokens", "merged"),
    [
        ([[0], [10], [1], [30]], [[0.75, 4], [10, 1], [30, 1]]),  # (0·1 + 1·3) / 4
        ([[5], [5], [5], [5]], None),
    ],
)
def test_the_closest_tokens_merge_into_their_weighted_mean(run, tokens, merged):
    def build(graph, x):
        counts = graph.op("Identity", np.array([[[1.0], [1], [3], [1]]]))
        return graph.op("Concat", *merge_tokens(graph, x, counts, fewer=1), axis=2)

    result = run(build, tokens)
    assert len(result) == 3 and result[:, 1].sum() == 6
    if merged:
        assert sorted(result.tolist()) == merged
    else:
        assert result[:, 0] == pytest.approx(5)
