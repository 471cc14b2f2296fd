"""The trees give on ONNX Runtime what they give on LightGBM."""

import lightgbm
import numpy as np
import pytest

from app.fusion.trees import Trees


@pytest.mark.parametrize("least_in_leaf", [5, 1_000], ids=["trees", "one leaf"])
def test_log_odds_are_lightgbms_even_on_a_threshold(least_in_leaf):
    table = np.random.default_rng(0).normal(size=(600, 3)).astype(np.float32)
    data = lightgbm.Dataset(table, table[:, 0] * table[:, 2] > 0.1, feature_name=["a", "b", "c"])
    booster = lightgbm.train(
        {"objective": "binary", "min_data_in_leaf": least_in_leaf, "verbose": -1, "num_threads": 1}, data, 20
    )
    text = booster.model_to_string()
    lines = (line.removeprefix("threshold=") for line in text.splitlines() if line.startswith("threshold="))
    edges = np.array(" ".join(lines).split(), np.float32)[:, None].repeat(3, axis=1)
    rows = np.vstack([table, edges, np.nextafter(edges, np.inf)])
    found = Trees(text).log_odds(dict(zip("cba", rows.T[::-1], strict=True)))
    assert found == pytest.approx(booster.predict(rows, raw_score=True), abs=1e-5)
