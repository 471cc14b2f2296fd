"""From a site's videos to the classifiers that hold up in validation."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from app.classifiers.labels import Label, PhraseIndex
from app.classifiers.learners import Learner, learner_of
from app.classifiers.modalities import Example, Modality
from app.classifiers.prediction import Classifier
from app.classifiers.validation import BY_VIDEO, FOLDS, calibrate, fairest_salt, folds_of, validate
from app.runtime.arrays import Floats, Ints

MOST_EXAMPLES = 20_000
COVERAGE = 0.8
"""The share of videos that should get at least one tag."""
_LEAST_LIFT = 2
"""Over a tag's share of the videos. A site with few classifiers cannot meet the goal by guessing."""
_LABELS_AT_ONCE = 500


class Fitted(NamedTuple):
    kept: list[Classifier]
    errors: dict[str, float]
    """The equal-error rate of every label that was tried."""


class TrainingSet:
    """Videos that are not private, oldest first, with the labels that they teach."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.index = PhraseIndex([example.video for example in examples])

    def fit(
        self,
        modality: Modality,
        first: int | None = None,
        only: Collection[str] | None = None,
        learner: type[Learner] | None = None,
    ) -> Fitted:
        """Fit to the `first` so many examples, for all labels or `only` some."""
        rows, features = modality.features([example.feature_set for example in self.examples[:first]])
        labels = [label for label in self.index.labels(rows) if only is None or label.tag in only]
        if not labels:
            return Fitted([], {})
        videos, by_video = [self.examples[row].video for row in rows], self.index.is_library
        owners = [video.id if by_video else video.owner for video in videos]
        salt = BY_VIDEO if by_video else fairest_salt(owners)
        trials = _trials(learner or learner_of(modality), features, folds_of(owners, salt), labels)
        kept, errors, best_chances = [], {}, np.zeros(len(rows))
        for label, parameters, margins in trials:
            validation = validate(margins, label)
            errors[label.tag] = validation.error
            if validation.passes:
                centre, spread = float(margins.mean()), float(margins.std())
                slope, intercept = calibrate(standard := (margins - centre) / spread, label)
                best_chances = np.maximum(best_chances, expit(slope * standard + intercept))
                figures = salt, centre, spread, slope, intercept, validation.error
                floor = _LEAST_LIFT * len(label.rows) / len(rows)
                kept.append(Classifier(modality, label.tag, _padded(parameters), *figures, threshold=floor))
        # The goal concerns all tags together. A tag that is likelier than not is suggested in any case.
        goal = float(np.quantile(best_chances, 1 - COVERAGE)) if only is None else 1
        return Fitted([one._replace(threshold=min(max(goal, one.threshold), 0.5)) for one in kept], errors)


def _trials(
    learner: type[Learner], features: Floats, folds: Ints, labels: Sequence[Label]
) -> Iterator[tuple[Label, Sequence[Floats], Floats]]:
    """Each label's parameters for every fold, and each video's margin by those that never saw its fold."""
    if folds.min() == folds.max():
        return
    learners = [learner(features[folds != fold]) for fold in range(FOLDS)]
    for start in range(0, len(labels), _LABELS_AT_ONCE):
        batch = labels[start : start + _LABELS_AT_ONCE]
        positives = np.zeros((len(features), len(batch)), np.float32)
        for column, label in enumerate(batch):
            positives[label.rows, column] = label.weights
        parameters = [one.fit(positives[folds != fold]) for fold, one in enumerate(learners)]
        margins = np.zeros_like(positives)
        for fold in range(FOLDS):
            margins[folds == fold] = learner.scorer(parameters[fold])(features[folds == fold])
        yield from zip(batch, zip(*parameters, strict=True), margins.T.copy(), strict=True)


def _padded(rows: Sequence[Floats]) -> Floats:
    """Folds differ in their number of stumps. One with a vote of 0 changes nothing."""
    return np.array([np.pad(row, (0, max(map(len, rows)) - len(row))) for row in rows], np.float32)
