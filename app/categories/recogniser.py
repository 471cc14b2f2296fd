"""Applies the classifiers and their categories to one upload."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from app.categories.discovery import LEAST_SCORE, Category, CategoryClassifiers
from app.categories.pairs import Repository
from app.classifiers.fitting import TrainingSet
from app.classifiers.modalities import FeatureSet, Modality, pooled
from app.classifiers.prediction import ClassifierSet, Predictions
from app.index.matches import CategoryMatch, Recognised, VisualMatches
from app.runtime.arrays import Floats
from app.vocabulary.guard import could_taunt

_MOST_TAGS = 30
_MOST_CATEGORIES = 10
_TAUNT_CHANCE = 0.5
_STEP_BACK = 0.75
_FEWEST_REPLAYED = 30
UPLOAD_MODALITIES = Modality.BOTH, Modality.PICTURES, Modality.SOUND
"""The descriptor comes too late for an upload's form."""


class Recogniser:
    def __init__(
        self, classifier_set: ClassifierSet, repository: Repository, categories: Sequence[Category] = ()
    ) -> None:
        self._classifier_set = classifier_set
        self._broader = {tag: repository.broader(tag) for tag in classifier_set.tags}
        self._panels = []
        for name, tags, _ in categories:
            ranked = (one for tag in tags if tag in classifier_set.column_of for one in repository.best(tag))
            if links := [one.link for one in ranked if one.link.category == name and one.vetted]:
                self._panels.append(
                    (links, CategoryClassifiers(classifier_set, [link.tag for link in links]))
                )

    def add_to(
        self,
        visual: VisualMatches,
        vectors: Floats | None,
        rest: FeatureSet,
        stored: tuple[str, str] | None = None,
    ) -> VisualMatches:
        """`rest` lacks the pictures. A `stored` video, by owner and id, is no evidence for itself."""
        if not self._classifier_set.tags:
            return visual
        frames = [] if vectors is None else [FeatureSet(pooled(vector[None])) for vector in vectors]
        feature_sets = [rest._replace(pictures=pooled(vectors)), *frames]
        predictions = self._classifier_set.judge(
            feature_sets, *([key] * len(feature_sets) for key in stored or ())
        )
        return replace(visual, recognised=self._recognised(predictions), placed=self._placed(predictions))

    def _recognised(self, predictions: Predictions) -> list[Recognised]:
        """The first row of verdicts is the upload's, and the others are its keyframes'."""
        found = []
        for column in np.argsort(-predictions.chances[0], kind="stable")[:_MOST_TAGS].tolist():
            tag, chance = self._classifier_set.tags[column], float(predictions.chances[0, column])
            if chance > (_TAUNT_CHANCE if could_taunt(tag) else 0):
                judge, frames = (
                    self._classifier_set.classifiers[predictions.judges[0, column]],
                    predictions.chances[1:, column],
                )
                keyframe = int(frames.argmax()) if frames.any() and judge.modality != Modality.SOUND else None
                passed = bool(predictions.passed[0, column])
                found.append(
                    Recognised(
                        tag, chance, judge.error, passed, judge.modality.value, keyframe, self._broader[tag]
                    )
                )
        return found

    def _placed(self, predictions: Predictions) -> list[CategoryMatch]:
        upload = Predictions(*(table[:1] for table in predictions))  # type: ignore[arg-type]
        found = []
        for links, panel in self._panels:
            if (mean := panel.scores(upload)[0]) >= LEAST_SCORE:
                judged = np.flatnonzero(upload.judges[0, panel.columns] >= 0)
                scores = upload.scores[0, panel.columns][judged].tolist()
                found.append((mean, CategoryMatch([links[at] for at in judged], scores)))
        return [placed for _, placed in sorted(found, key=lambda pair: -pair[0])[:_MOST_CATEGORIES]]


class Recognisers:
    """A site's classifiers as they would have stood at earlier times. Each is fitted when first needed."""

    def __init__(self, training_set: TrainingSet, repository: Repository) -> None:
        self.training_set = training_set
        self._repository = repository
        self._ids = {example.video.id for example in training_set.examples}
        self._fitted: dict[int, Recogniser] = {}

    @cached_property
    def _sizes(self) -> list[int]:
        sizes = [len(self.training_set.examples)]
        while (fewer := int(sizes[-1] * _STEP_BACK)) >= _FEWEST_REPLAYED:
            sizes.append(fewer)
        return sizes

    def for_video(self, video_id: str, time: float, frozen: bool) -> Recogniser:
        """Fitted to earlier videos only; or, if `frozen` and this video is not among them, to all."""
        examples, anytime = self.training_set.examples, frozen and video_id not in self._ids
        size = next((n for n in self._sizes if anytime or (n and examples[n - 1].video.time < time)), 0)
        if size not in self._fitted:
            kept = (
                one for modality in UPLOAD_MODALITIES for one in self.training_set.fit(modality, size).kept
            )
            self._fitted[size] = Recogniser(ClassifierSet(kept), self._repository)
        return self._fitted[size]
