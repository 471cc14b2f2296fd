"""Figures for rankings, named as `P@5`, `R@25`, `nDCG` and `coverage`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.runtime.arrays import Floats, Mask
from app.signals.query import Scored

DEPTH = 25
_RANKS = np.arange(1, DEPTH + 1)
_DISCOUNTS = 1 / np.log2(_RANKS + 1)
_CALIBRATED = 10  # the tags that a form shows by default
_BINS = 10


class Judged(NamedTuple):
    """One ranking, against the tags that its uploader chose."""

    hits: Mask
    scores: Floats
    relevant: int

    @classmethod
    def of(cls, ranking: Scored, truth: frozenset[str]) -> "Judged":
        return cls(
            np.array([tag in truth for tag in ranking.tags[:DEPTH]], bool), ranking.scores[:DEPTH], len(truth)
        )


def _of_each(judged: Sequence[Judged]) -> dict[str, Floats]:
    hits = np.zeros((len(judged), DEPTH))
    for row, one in zip(hits, judged, strict=True):
        row[: len(one.hits)] = one.hits
    found = hits.cumsum(axis=1)
    relevant = np.array([max(one.relevant, 1) for one in judged])
    return {
        **{f"P@{n}": found[:, n - 1] / n for n in _RANKS},  # by N, even when fewer tags were offered
        **{f"R@{n}": found[:, n - 1] / relevant for n in _RANKS},
        "nDCG": hits @ _DISCOUNTS / _DISCOUNTS.cumsum()[np.minimum(relevant, DEPTH) - 1],
        "coverage": np.array([len(one.hits) > 0 for one in judged], float),
    }


def measure(judged: Sequence[Judged], uploaders: Sequence[str]) -> dict[str, float]:
    """Each mean, and under `NAME ±` half of its 95% interval.

    One uploader's videos are alike, so the standard error is clustered by uploader, if there are several.
    """
    cluster = (
        np.unique(uploaders, return_inverse=True)[1] if len(set(uploaders)) > 1 else np.arange(len(judged))
    )
    clusters = cluster.max() + 1
    figures = {"videos": float(len(judged))}
    for name, values in _of_each(judged).items():
        residuals = np.bincount(cluster, values - values.mean())
        error = (
            np.sqrt((residuals**2).sum() * clusters / (clusters - 1)) / len(values)
            if clusters > 1
            else 1 / 1.96
        )
        figures |= {name: round(float(values.mean()), 4), f"{name} ±": round(float(1.96 * error), 4)}
    return figures


def calibration(judged: Sequence[Judged]) -> dict[str, float]:
    """How well scores serve as probabilities: expected calibration error, and Brier scores."""
    scores = np.concatenate([one.scores[:_CALIBRATED] for one in judged])
    hits = np.concatenate([one.hits[:_CALIBRATED] for one in judged])
    if not len(hits):
        return {}
    gaps = np.bincount(np.minimum(scores * _BINS, _BINS - 1).astype(int), scores - hits)
    figures = {
        "ECE": np.abs(gaps).sum() / len(hits),
        "Brier": np.mean((scores - hits) ** 2),
        "Brier of a constant": hits.var(),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}
