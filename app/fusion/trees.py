"""Boosted trees over named features."""

import gzip
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from app.arrays import Floats
from app.fusion.boosting import Booster

SHIPPED = files(__package__) / "ranker.txt.gz"
Features = Mapping[str, Floats]
"""A column for each feature, a row for each candidate."""


def matrix(features: Features, names: list[str]) -> Floats:
    """A feature that is absent is 0: its signal had nothing to say."""
    table = np.zeros((len(next(iter(features.values()))), len(names)), np.float32)
    for column, name in enumerate(names):
        if name in features:
            table[:, column] = features[name]
    return table


class Trees:
    """Features are found by name, so trees stay usable when a signal is added or removed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._booster = Booster(model_str=text)
        self.names: list[str] = self._booster.feature_name()

    def log_odds(self, features: Features, threads: int = 1) -> Floats:
        return np.asarray(
            self._booster.predict(matrix(features, self.names), raw_score=True, num_threads=threads)
        )


@cache
def shipped() -> Trees:
    return Trees(gzip.decompress(SHIPPED.read_bytes()).decode())
