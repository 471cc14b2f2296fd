"""The ranker's second stage, which weighs the language model's answer against the trees' chances.

One logistic regression gives each tag's chance if the answer is sound, and another the chance that it is.
So an answer that does not fit the upload leaves the list as it was.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from app.fusion.trees import Features, matrix
from app.runtime.arrays import Floats
from app.signals.form_text import analysis
from app.signals.language_model import named_tags
from app.signals.query import Query, Scored
from app.signals.reasons import Reason

SHIPPED = files(__package__) / "second_stage.json"
Weights = Mapping[str, float]
"""By feature."""

_DEPTH = 150
# Tuned on the replies that the shipped weights are fitted to.
_SUPPORTED = 0.03
"""The trees' chance from which the upload or the site speaks for a tag."""
_LEAST_READ, _MOST_READ = 0.05, 0.995
_ENOUGH_SUPPORT = 1.5
_LEAST_SHOWN = 0.08
_TRUSTED = 0.5


class FirstStage(NamedTuple):
    shown: Scored
    """The candidates that are worth showing."""
    tags: Sequence[str] = ()
    """All candidates."""
    chances: Floats = np.zeros(0)


class Table(NamedTuple):
    """A row for each tag that the model named, and then for each other one that the first stage shows."""

    tags: list[str]
    chances: Floats
    of_tags: Features
    of_answer: Features
    """One row."""

    def trust(self) -> float:
        part = "answer" if "closeness" in self.of_answer else "answer_without_tagger"
        return float(_chances(self.of_answer, shipped_weights()[part])[0])

    def weighed(self, corrections: Weights) -> Floats:
        sound, trust = _chances(self.of_tags, corrected(corrections)), self.trust()
        return trust * sound + (1 - trust) * self.chances


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(SHIPPED.read_bytes())
    return weights


def corrected(corrections: Weights) -> Weights:
    return {name: weight + corrections.get(name, 0) for name, weight in shipped_weights()["tags"].items()}


def _chances(features: Features, weights: Weights) -> Floats:
    chances: Floats = expit(matrix(features, list(weights)) @ np.fromiter(weights.values(), float))
    return chances


def _of_answer(query: Query, named: Sequence[str], chances: Floats) -> Features:
    tagger, vectors = query.text.tagger, analysis(query).for_topics.vectors
    figures = {
        "any": 1.0,
        "supported_share": np.mean(chances >= _SUPPORTED),
        "support": min(np.sqrt(chances).sum() / _ENOUGH_SUPPORT, 1),
        "extra_words": np.mean([max(tag.count(" ") - 1, 0) for tag in named]),
    }
    if tagger and vectors is not None:
        figures["closeness"] = np.mean([tagger.vector(tag) @ vectors[0] for tag in named])
    return {name: np.array([figure], float) for name, figure in figures.items()}


def table(query: Query, first: FirstStage, named: Sequence[str]) -> Table:
    """`named` is folded, and not empty."""
    tags = list(dict.fromkeys([*named, *first.shown.tags[:_DEPTH]]))
    known = dict(zip(first.tags, first.chances.tolist(), strict=True))
    chances, places = np.array([known.get(tag, 0.0) for tag in tags]), np.arange(len(tags))
    is_named, is_returning = places < len(named), float(len(query.view.own) > 0)
    log_odds = logit(np.clip(chances, np.where(is_named, _LEAST_READ, 1e-6), _MOST_READ))
    columns = {
        "named": is_named * 1.0,
        "named_log_odds": is_named * log_odds,
        "unnamed": ~is_named * 1.0,
        "unnamed_log_odds": ~is_named * log_odds,
    }
    columns |= {f"returning_{name}": column * is_returning for name, column in columns.items()}
    columns |= {"place": is_named / (1 + places / 2), "no_candidate": (chances == 0) * 1.0}
    return Table(tags, chances, columns, _of_answer(query, named, chances[: len(named)]))


def second_stage(query: Query, first: FirstStage, corrections: Weights) -> Scored:
    if not (named := named_tags(query)):
        return first.shown
    found = table(query, first, list(named))
    scores, is_trusted = found.weighed(corrections), found.trust() >= _TRUSTED
    earlier = {tag: position for position, tag in enumerate(first.shown.tags)}
    best = [
        at
        for at in np.argsort(-scores, kind="stable").tolist()
        if found.tags[at] in earlier or (is_trusted and scores[at] >= _LEAST_SHOWN)
    ]
    tags = [found.tags[at] for at in best]

    def reasons(position: int) -> list[Reason]:
        tag = tags[position]
        others = first.shown.reasons(earlier[tag]) if tag in earlier else []
        return [*others, Reason("language-model")] if tag in named else others

    return Scored(
        tags, scores[best], reasons, is_thinned=True, told_apart=frozenset(named if is_trusted else ())
    )
