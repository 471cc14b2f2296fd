"""Fits the ranker's second stage to the language model's stored answers. Nothing here calls the model."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from app.corpus.corpus import Corpus
from app.extractors.language_model.extractor import LanguageModel
from app.fusion.model import Model
from app.fusion.ranker import first_stage
from app.fusion.second_stage import Table, Weights, corrected, table
from app.fusion.trees import Features, matrix
from app.language.tags import distinct
from app.runtime.arrays import Floats, Mask
from app.signals.language_model import named_tags
from app.signals.query import Query
from app.training.dataset import Dataset, Upload

_MOST_ANSWERS, _LEAST_ANSWERS = 500, 10
_SHORT_ANSWER = 5
_DEPTH = 50
_SHIPPED_PRIOR, _SITE_PRIOR = 0.1, 5
"""How firmly a weight is held: to 0, or on a site to the shipped one."""
_SOUND_ODDS = 3
"""That an answer is sound, before it is read."""


class Example(NamedTuple):
    features: Features
    is_true: Mask
    importance: float = 1


def _fitted(examples: Sequence[Example], prior: Weights, stiffness: float) -> dict[str, float]:
    """Logistic regression with a Gaussian prior."""
    names, start = list(prior), np.fromiter(prior.values(), float)
    rows = np.vstack(
        [matrix(one.features, names) * np.where(one.is_true, 1, -1)[:, None] for one in examples]
    )
    importance = np.concatenate([np.full(len(one.is_true), one.importance) for one in examples])

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, shift = rows @ weights, weights - start
        value = stiffness * (shift @ shift) / 2 - importance @ log_expit(margins)
        return float(value), stiffness * shift - (importance * expit(-margins)) @ rows

    return dict(
        zip(names, minimize(loss, start, jac=True, method="L-BFGS-B").x.round(3).tolist(), strict=True)
    )


def _taken(found: Table, upload: Upload) -> Mask:
    return np.fromiter(map(upload.truth.__contains__, found.tags), bool)


def _of_tags(found: Table, upload: Upload, importance: float) -> Example:
    features = {name: column[:_DEPTH] for name, column in found.of_tags.items()}
    return Example(features, _taken(found, upload)[:_DEPTH], importance)


def _answered(dataset: Dataset, uploads: Sequence[Upload], model: Model) -> Iterator[tuple[Table, Upload]]:
    for upload in [one for one in uploads if one.results.get(LanguageModel)][-_MOST_ANSWERS:]:
        if named := list(named_tags(query := dataset.query(upload))):
            yield table(query, first_stage(query, model), named), upload


def _log_likelihood(answered: Sequence[tuple[Table, Upload]], corrections: Weights) -> float:
    """The chances decide which of the model's tags are shown at all, so their order is too weak a check."""
    pairs = ((_taken(one, upload), one.weighed(corrections)) for one, upload in answered)
    return float(sum(np.log(np.where(taken, chances, 1 - chances) + 1e-9).sum() for taken, chances in pairs))


def site_corrections(
    dataset: Dataset, older: Sequence[Upload], newest: Sequence[Upload], model: Model
) -> Weights:
    """From the answers for the `older` uploads. The model's own stay if they do better on the `newest`."""
    fitted = list(_answered(dataset, older, model))
    if len(fitted) < _LEAST_ANSWERS:
        return model.second_stage
    shipped = corrected({})
    weights = _fitted([_of_tags(one, upload, one.trust()) for one, upload in fitted], shipped, _SITE_PRIOR)
    corrections: Weights = {name: round(weights[name] - shipped[name], 3) for name in shipped}
    checked = list(_answered(dataset, newest, model))
    return max(corrections, model.second_stage, key=lambda option: _log_likelihood(checked, option))


def _pieces_of(title: str) -> list[str]:
    words, rng = title.split() or ["video"], random.Random(title)
    starts = rng.choices(range(len(words)), k=rng.randint(1, 6))
    return list(distinct(" ".join(words[at : at + rng.randint(1, 5)]) for at in starts))


def queries_of(dataset: Dataset) -> Iterator[tuple[Query, Upload]]:
    """Each upload as on its day, but a first one on an empty site."""
    empty = replace(dataset, corpus=Corpus([]), matcher=None, recognisers=None)
    for upload in dataset.uploads:
        query = dataset.query(upload)
        if named_tags(query):
            yield query if len(query.view.own) else empty.query(upload), upload


def _without_tagger(features: Features) -> Features:
    return {name: row for name, row in features.items() if name != "closeness"}


def general_weights(answered: Sequence[tuple[Query, Upload]]) -> dict[str, dict[str, float]]:
    """From a large model's answers, whole and cut short. Two kinds of poor answer are made beside each:
    another upload's, and pieces of the title."""
    answers = [list(named_tags(query)) for query, _ in answered]
    of_tags: list[Example] = []
    of_answers: list[Example] = []
    for (query, upload), own, others in zip(answered, answers, [*answers[1:], answers[0]], strict=True):
        first = first_stage(query, Model())
        sound = [table(query, first, named) for named in (own, own[:_SHORT_ANSWER])]
        poor = [table(query, first, named) for named in (others, _pieces_of(upload.video.title)) if named]
        of_tags += [_of_tags(one, upload, 1 / len(sound)) for one in sound]
        for tables, is_sound, importance in ((sound, True, _SOUND_ODDS), (poor, False, 1)):
            of_answers += [Example(one.of_answer, np.array([is_sound]), importance) for one in tables]
    parts = {
        "tags": of_tags,
        "answer": [one for one in of_answers if "closeness" in one.features] or of_answers,
        "answer_without_tagger": [one._replace(features=_without_tagger(one.features)) for one in of_answers],
    }
    return {
        part: _fitted(examples, dict.fromkeys(examples[0].features, 0), _SHIPPED_PRIOR)
        for part, examples in parts.items()
    }
