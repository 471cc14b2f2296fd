"""Two ways to tell a label's videos from the rest. In both, a label's result depends on no other label."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from app.classifiers.modalities import Modality
from app.runtime.arrays import Floats

Scorer = Callable[[Floats], Floats]
"""From a row of features for each video, to its margin for each label."""


class Learner(Protocol):
    def __init__(self, features: Floats) -> None: ...

    def fit(self, positives: Floats) -> list[Floats]:
        """Each label's parameters. `positives` has a column for each: a video's weight, or 0 if negative."""

    @staticmethod
    def scorer(parameters: Sequence[Floats]) -> Scorer: ...


class Linear:
    """Fisher's discriminant with a shrunk covariance, which all labels share: one solve serves them all."""

    SHRINKAGE = 0.013
    """Added to the correlations' diagonal, for each feature. Tuned on the train file of thumbnails-2021."""

    def __init__(self, features: Floats) -> None:
        self._mean, spread = features.mean(axis=0), features.std(axis=0)
        self._spread = np.hypot(spread, np.median(spread)) + 1e-6  # a feature that hardly varies stays small
        self._standard = (features - self._mean) / self._spread
        correlations = self._standard.T @ self._standard / len(features)
        correlations[np.diag_indices_from(correlations)] += self.SHRINKAGE * len(spread)
        self._factor = cho_factor(correlations)

    def fit(self, positives: Floats) -> list[Floats]:
        centres = self._standard.T @ positives
        weights = cho_solve(self._factor, centres)
        weights /= np.sqrt(np.sum(weights * centres, axis=0) + 1e-12) * self._spread[:, None]
        return list(np.vstack([weights, -self._mean @ weights]).T)

    @staticmethod
    def scorer(parameters: Sequence[Floats]) -> Scorer:
        table = np.array(parameters).T
        return lambda features: features @ table[:-1] + table[-1]


class Stumps:
    """AdaBoost (Freund and Schapire). Parameters are triples of feature, threshold and vote.

    Each round draws candidate stumps at random and tries them for all labels in one matrix product,
    which is what makes thousands of labels on 13,000 features affordable.
    """

    CANDIDATES = 1_000
    STUMPS_A_POSITIVE = 5
    FEWEST, MOST = 100, 500

    def __init__(self, features: Floats) -> None:
        self._columns = np.ascontiguousarray(features.T)
        self._varying = np.flatnonzero(np.ptp(features, axis=0) > 0)

    def fit(self, positives: Floats) -> list[Floats]:
        positive = positives.T > 0
        counts = np.clip(self.STUMPS_A_POSITIVE * positive.sum(axis=1), self.FEWEST, self.MOST)
        counts *= positive.any(axis=1) & (len(self._varying) > 0)
        # Each example's weight, with the sign of its class. The classes start level.
        signed = _shares(positives.T) - _shares((~positive).astype(np.float32))
        stumps = np.zeros((len(counts), self.MOST, 3), np.float32)
        rng = np.random.default_rng(0)
        for step in range(counts.max(initial=0)):
            features = rng.choice(self._varying, self.CANDIDATES)
            thresholds = self._columns[features, rng.integers(signed.shape[1], size=self.CANDIDATES)]
            answers = _answers(self._columns[features], thresholds[:, None])
            growing = np.flatnonzero(counts > step)
            weights = signed[growing] / np.abs(signed[growing]).sum(axis=1, keepdims=True)
            edges = weights @ answers.T
            best = np.abs(edges).argmax(axis=1)
            votes = np.arctanh(np.clip(edges[np.arange(len(best)), best], -0.95, 0.95))
            signed[growing] = weights * np.exp(-votes[:, None] * np.sign(weights) * answers[best])
            stumps[growing, step] = np.column_stack([features[best], thresholds[best], votes])
        stumps[..., 2] /= np.abs(stumps[..., 2]).sum(axis=1, keepdims=True) + 1e-12
        return [found[:count].ravel() for found, count in zip(stumps, counts, strict=True)]

    @staticmethod
    def scorer(parameters: Sequence[Floats]) -> Scorer:
        stumps = [found.reshape(-1, 3).T for found in parameters]
        return lambda features: np.column_stack(
            [_answers(features[:, at.astype(int)], thresholds) @ votes for at, thresholds, votes in stumps]
        )


def _answers(values: Floats, thresholds: Floats) -> Floats:
    return (values > thresholds).astype(np.float32) * 2 - 1


def _shares(rows: Floats) -> Floats:
    shares: Floats = rows / (rows.sum(axis=1, keepdims=True) + 1e-12)
    return shares


def learner_of(modality: Modality) -> type[Learner]:
    return Stumps if modality == Modality.DESCRIPTOR else Linear
