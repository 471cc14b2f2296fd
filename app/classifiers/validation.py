"""Judging a classifier on uploaders that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from app.classifiers.labels import Label
from app.runtime.arrays import Floats, Ints

FOLDS = 3
"""The paper validates on 30%. Each third takes a turn here, since a small site cannot spare the rest."""
WORST_ERROR = 0.3
LEAST_SIGNIFICANCE = 3.0
"""In standard deviations. A label with five videos meets the error's limit by chance one time in seven."""
_SALTS = 32
BY_VIDEO = -1
"""The salt of a library, whose folds part videos, since it has too few uploaders."""


def folds_of(owners: Sequence[str], salt: int) -> Ints:
    """The third that each uploader is in. It is a hash, so nothing on any user has to be kept."""
    digests = (blake2b(f"{salt}:{owner}".encode(), digest_size=4).digest() for owner in owners)
    return np.array([int.from_bytes(digest) % FOLDS for digest in digests], np.int64)


def fairest_salt(owners: Sequence[str]) -> int:
    sizes = Counter(owners)
    return min(
        range(_SALTS), key=lambda salt: np.bincount(folds_of(list(sizes), salt), list(sizes.values())).max()
    )


class Validation(NamedTuple):
    error: float
    """The equal-error rate: where as many positives are missed as negatives are let in."""
    significance: float
    """Of the Mann-Whitney test that positives score higher."""

    @property
    def passes(self) -> bool:
        return self.error <= WORST_ERROR and self.significance >= LEAST_SIGNIFICANCE


def validate(margins: Floats, label: Label) -> Validation:
    negatives = np.sort(np.delete(margins, label.rows))
    order = np.argsort(-margins[label.rows])
    let_in = 1 - negatives.searchsorted(margins[label.rows][order]) / len(negatives)
    worth = label.weights.sum()
    shares = label.weights[order] / worth
    error = np.maximum(let_in, 1 - shares.cumsum()).min()
    deviation = np.sqrt((1 / worth + 1 / len(negatives)) / 12)
    return Validation(round(float(error), 6), float((0.5 - shares @ let_in) / deviation))


def calibrate(margins: Floats, label: Label) -> tuple[float, float]:
    """Platt's slope and intercept, from margins to the log-odds of the label.

    They are fitted with both classes level, which is stable for rare labels, and then moved to the true odds.
    """
    worth, negatives = label.weights.sum(), len(margins) - len(label.rows)
    weights, targets = np.full(len(margins), 1 / negatives), np.full(len(margins), 1 / (negatives + 2))
    weights[label.rows], targets[label.rows] = label.weights / worth, (worth + 1) / (worth + 2)
    inputs, line = np.stack([margins, np.ones(len(margins))]), np.zeros(2)
    for _ in range(8):  # Newton's method
        fitted = expit(line @ inputs)
        curvature = (inputs * (weights * fitted * (1 - fitted))) @ inputs.T + 1e-9 * np.eye(2)
        line += np.linalg.solve(curvature, inputs @ (weights * (targets - fitted)))
    return float(line[0]), float(line[1] + np.log(len(label.rows) / negatives))
