"""Boosted trees over named features."""

import gzip
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from zlib import crc32

import numpy as np

from app.encoders.forest import forest_graph
from app.encoders.session import Session
from app.runtime.arrays import Floats

SHIPPED = files(__package__) / "ranker.txt.gz"
Features = Mapping[str, Floats]
"""A column for each feature, a row for each candidate."""


def matrix(features: Features, names: list[str]) -> Floats:
    """A feature that is absent is 0: its signal had nothing to say."""
    absent = np.zeros(len(next(iter(features.values()))), np.float32)
    return np.ascontiguousarray(np.array([features.get(name, absent) for name in names], np.float32).T)


class Trees:
    """Features are found by name, so trees stay usable when a signal is added or removed."""

    def __init__(self, text: str) -> None:
        """`text` is a model that LightGBM has saved."""
        self.text = text
        self.checksum = crc32(text.encode())
        self.names = text.partition("feature_names=")[2].partition("\n")[0].split()
        self._forest = Session(forest_graph(text))

    def log_odds(self, features: Features) -> Floats:
        return self._forest(matrix(features, self.names)).astype(float)


@cache
def shipped() -> Trees:
    return Trees(gzip.decompress(SHIPPED.read_bytes()).decode())
