"""A site's own weights for the signals that the shipped trees have never met.

A few small trees could only nudge the shipped ones. This linear layer, which comes first, can overrule them.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from app.fusion.trees import Features
from app.runtime.arrays import Floats, Mask

Blend = Mapping[str, float]
_RIDGE = 3.0


def _inputs(columns: Features, shipped: Floats) -> dict[str, Floats]:
    """A signal's evidence is one more than its figure, and 0 where the signal does not list the tag."""
    inputs = {"constant": np.ones(len(shipped)), "shipped": shipped}
    if "subjects" in columns:
        inputs |= {"subjects": columns["subjects"], "subjects.root": np.sqrt(columns["subjects"])}
    if "learned" in columns:
        listed = (columns["learned"] > 0).astype(float)
        figures = {name: columns[f"learned.{name}"] - listed for name in ("estimate", "meaning", "mentions")}
        inputs |= figures | {
            "estimate.root": np.sqrt(figures["estimate"].clip(0)),
            "learned.root": np.sqrt(columns["learned"]),
            "listed": listed,
            "listed.shipped": listed * shipped,
            "listed.uses": listed * np.log1p(columns["own_uses"]),
        }
    return inputs


def blended(blend: Blend, columns: Features, shipped: Floats) -> Floats:
    """The log-odds, from those of the shipped trees."""
    inputs = _inputs(columns, shipped) if blend else {}
    log_odds: Floats = shipped + sum(blend.get(name, 0) * values for name, values in inputs.items())
    return log_odds


def fit(columns: Features, shipped: Floats, taken: Mask, importance: Floats) -> Blend:
    """Logistic regression by damped Newton steps. Without those signals, there is nothing to fit."""
    if "subjects" not in columns and "learned" not in columns:
        return {}
    inputs = _inputs(columns, shipped)
    table, weights = np.column_stack(list(inputs.values())), np.zeros(len(inputs))
    for _ in range(25):
        chances = expit(shipped + table @ weights)
        curvature = table.T * (importance * chances * (1 - chances)) @ table + _RIDGE * np.eye(len(weights))
        step = np.linalg.solve(curvature, table.T @ (importance * (taken - chances)) - _RIDGE * weights)
        weights += step / max(np.abs(table @ step).mean(), 1)
        if np.abs(step).max() < 1e-3:
            break
    return dict(zip(inputs, weights.tolist(), strict=True))
