"""Trained classifiers, and their verdicts on videos."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from app.classifiers.learners import learner_of
from app.classifiers.modalities import FeatureSet, Modality
from app.classifiers.validation import BY_VIDEO, FOLDS, folds_of
from app.runtime.arrays import Floats, Ints, Mask


class Classifier(NamedTuple):
    modality: Modality
    tag: str
    parameters: Floats
    """A row for each fold, fitted without that fold's uploaders."""
    salt: int
    """Tells which uploaders, or which videos of a library, those are."""
    centre: float
    spread: float
    """Of the margins in validation."""
    slope: float
    intercept: float
    """From a standardised margin to the log-odds of the tag."""
    error: float
    threshold: float
    """The chance from which the tag is suggested."""


class Predictions(NamedTuple):
    """A row for each video, a column for each tag."""

    judges: Ints
    """Which of the set's classifiers judged; -1 if the video lacks the modalities of all."""
    scores: Floats
    """About the share of the site's videos that score lower, so all tags compare. NaN without a judge."""
    chances: Floats
    """That the video has the tag. 0 without a judge."""
    passed: Mask
    """Whether the chance reaches the threshold."""


class _Group:
    """Classifiers that read the same features and fold uploaders alike."""

    def __init__(self, classifiers: Sequence[Classifier], members: list[int]) -> None:
        self.members = np.array(members)
        self.modality, self.salt = classifiers[members[0]].modality, classifiers[members[0]].salt
        scorer = learner_of(self.modality).scorer
        self._scorers = [
            scorer([classifiers[at].parameters[fold] for at in members]) for fold in range(FOLDS)
        ]

    def margins(self, features: Floats, owners: Sequence[str] | None) -> Floats:
        each = np.array([scorer(features) for scorer in self._scorers])
        margins: Floats = (
            each.mean(axis=0) if owners is None else each[folds_of(owners, self.salt), np.arange(len(owners))]
        )
        return margins


class ClassifierSet:
    """Each tag is judged by its most reliable classifier among those whose modality the video has."""

    def __init__(self, classifiers: Iterable[Classifier] = ()) -> None:
        self.classifiers = sorted(classifiers, key=lambda one: (list(Modality).index(one.modality), one.tag))
        self.tags = sorted({one.tag for one in self.classifiers})
        self.column_of = {tag: column for column, tag in enumerate(self.tags)}
        self._columns = np.array([self.column_of[one.tag] for one in self.classifiers], np.int64)
        self._errors = self._figure("error", np.inf)
        self._centres, self._spreads = self._figure("centre"), self._figure("spread")
        self._slopes, self._intercepts = self._figure("slope"), self._figure("intercept")
        self._thresholds = self._figure("threshold", np.inf)
        groups: dict[tuple[Modality, int], list[int]] = {}
        for at, one in enumerate(self.classifiers):
            groups.setdefault((one.modality, one.salt), []).append(at)
        self._groups = [_Group(self.classifiers, members) for members in groups.values()]

    def _figure(self, name: str, unjudged: float = np.nan) -> Floats:
        """A value for each classifier, and one at position -1."""
        return np.array([*(getattr(one, name) for one in self.classifiers), unjudged])

    def judge(
        self,
        feature_sets: Sequence[FeatureSet],
        owners: Sequence[str] | None = None,
        ids: Sequence[str] | None = None,
    ) -> Predictions:
        """With their `owners` and `ids`, videos are judged by parameters that were not fitted to them."""
        judges = np.full((len(feature_sets), len(self.tags)), -1)
        margins = np.zeros(judges.shape)
        for group in self._groups:
            rows, features = group.modality.features(feature_sets)
            if len(rows):
                cells = np.ix_(rows, self._columns[group.members])
                better = self._errors[group.members] < self._errors[judges[cells]]
                keys = ids if group.salt == BY_VIDEO else owners
                found = group.margins(features, keys and [keys[row] for row in rows])
                judges[cells] = np.where(better, group.members, judges[cells])
                margins[cells] = np.where(better, found, margins[cells])
        standard = (margins - self._centres[judges]) / self._spreads[judges]
        chances = np.nan_to_num(expit(standard * self._slopes[judges] + self._intercepts[judges]))
        return Predictions(judges, ndtr(standard), chances, chances >= self._thresholds[judges])
