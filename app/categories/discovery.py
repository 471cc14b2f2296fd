"""Which categories of the repository a site's videos bear out (section 3.4)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from app.categories.pairs import Repository, forms_of
from app.classifiers.modalities import Example
from app.classifiers.prediction import ClassifierSet, Predictions
from app.encoders.base import unit_rows
from app.runtime.arrays import Floats, Mask
from app.vocabulary.guard import is_harmless

LEAST_TAGS = 5
MOST_DISAGREEMENT = 0.15
LEAST_CORRELATION = 0.2
"""Few tags, or few hits, often pass the paper's test by chance. Set on the train file of thumbnails-2021."""
LEAST_SCORE = 0.8
"""From which a video is in a category."""
_LEAST_JUDGES = 3
_MOST_VALIDATED = 5_000
_SAME = 0.8
"""The share of tags in common from which two categories are one, under the more everyday name."""


class Category(NamedTuple):
    name: str
    tags: Sequence[str]
    disagreement: float
    """The median absolute deviation of its classifiers' scores, averaged over the videos with a hit."""


class CategoryClassifiers:
    """A category's classifiers."""

    def __init__(self, classifier_set: ClassifierSet, tags: Sequence[str]) -> None:
        self.columns = [classifier_set.column_of[tag] for tag in tags if tag in classifier_set.column_of]

    def _judged(self, predictions: Predictions) -> Mask:
        judged: Mask = (predictions.judges[:, self.columns] >= 0).sum(axis=1) >= _LEAST_JUDGES
        return judged

    def scores(self, predictions: Predictions) -> Floats:
        """The mean of the classifiers' scores; 0 for a video that too few of them can judge."""
        means = np.ma.masked_invalid(predictions.scores[:, self.columns]).mean(axis=1).filled(0)
        return np.where(self._judged(predictions), means, 0)

    def disagreement(self, predictions: Predictions) -> float:
        hits = self._judged(predictions) & predictions.passed[:, self.columns].any(axis=1)
        if not hits.any():
            return np.inf
        scores = predictions.scores[:, self.columns][hits]
        deviations = np.abs(scores - np.nanmedian(scores, axis=1, keepdims=True))
        return float(np.nanmedian(deviations, axis=1).mean())

    def correlation(self, predictions: Predictions) -> float:
        """The mean over all pairs of its classifiers."""
        scores = np.nan_to_num(predictions.scores[:, self.columns], nan=0.5)  # no verdict is a middling one
        standard = unit_rows((scores - scores.mean(axis=0)).T)
        return float((standard @ standard.T)[np.triu_indices(len(self.columns), 1)].mean())


def is_broad_enough(tags: Sequence[str]) -> bool:
    """A tag and its plural count as one."""
    return len({forms_of(tag)[-1] for tag in tags}) >= LEAST_TAGS


def candidates(tags: Sequence[str], repository: Repository) -> dict[str, list[str]]:
    members = defaultdict(list)
    for tag in tags:
        for ranked in repository.best(tag):
            members[ranked.link.category].append(tag)
    return {name: found for name, found in members.items() if is_broad_enough(found)}


def discover(
    classifier_set: ClassifierSet, repository: Repository, examples: Sequence[Example]
) -> list[Category]:
    """Each example is scored by classifiers that never saw its uploader."""
    if not examples or not (members := candidates(classifier_set.tags, repository)):
        return []
    examples = examples[-_MOST_VALIDATED:]
    predictions = classifier_set.judge(
        [one.feature_set for one in examples],
        [one.video.owner for one in examples],
        [one.video.id for one in examples],
    )
    consistent = []
    for name, tags in members.items():
        panel = CategoryClassifiers(classifier_set, tags)
        disagreement = panel.disagreement(predictions)
        if disagreement <= MOST_DISAGREEMENT and panel.correlation(predictions) >= LEAST_CORRELATION:
            consistent.append(Category(name, tags, disagreement))
    kept: list[Category] = []
    for category in sorted(consistent, key=lambda one: (not is_harmless(one.name), -len(one.tags), one.name)):
        if not any(_alike(category, other) for other in kept):
            kept.append(category)
    return kept


def _alike(one: Category, other: Category) -> bool:
    return len({*one.tags} & {*other.tags}) >= _SAME * len({*one.tags, *other.tags})


def best_videos(
    classifier_set: ClassifierSet, categories: Sequence[Category], examples: Iterator[Example], most: int
) -> dict[str, list[tuple[float, str]]]:
    """For each category, the highest scores with the ids of their videos."""
    best: dict[str, list[tuple[float, str]]] = {category.name: [] for category in categories}
    while categories and (batch := list(islice(examples, 1_000))):
        predictions = classifier_set.judge([example.feature_set for example in batch])
        for name, tags, _ in categories:
            scores = CategoryClassifiers(classifier_set, tags).scores(predictions)
            found = [(float(scores[at]), batch[at].video.id) for at in np.flatnonzero(scores >= LEAST_SCORE)]
            best[name] = sorted(best[name] + found, reverse=True)[:most]
    return best
