"""Applies the classifiers and their categories to one upload."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from app.arrays import Floats
from app.categories.discovery import LEAST_SCORE, Category, Panel
from app.categories.pairs import Repository
from app.classifiers.bank import Bank, Verdicts
from app.classifiers.fitting import Course
from app.classifiers.senses import Percept, Sense, pooled
from app.gallery.sighting import Placed, Recognised, Sighting
from app.vocabulary.guard import could_taunt

_MOST_TAGS = 30
_MOST_CATEGORIES = 10
_TAUNT_CHANCE = 0.5
_STEP_BACK = 0.75
_FEWEST_REPLAYED = 30
UPLOAD_SENSES = Sense.BOTH, Sense.PICTURES, Sense.SOUND
"""The descriptor comes too late for an upload's form."""


class Recogniser:
    def __init__(self, bank: Bank, repository: Repository, categories: Sequence[Category] = ()) -> None:
        self._bank = bank
        self._broader = {tag: repository.broader(tag) for tag in bank.tags}
        self._panels = []
        for name, tags, _ in categories:
            ranked = (one for tag in tags if tag in bank.column_of for one in repository.best(tag))
            if links := [one.link for one in ranked if one.link.category == name and one.vetted]:
                self._panels.append((links, Panel(bank, [link.tag for link in links])))

    def add_to(
        self, sighting: Sighting, vectors: Floats | None, rest: Percept, owner: str | None = None
    ) -> Sighting:
        """`rest` lacks the pictures. A stored video's `owner` keeps it from being evidence for itself."""
        if not self._bank.tags:
            return sighting
        frames = [] if vectors is None else [Percept(pooled(vector[None])) for vector in vectors]
        percepts = [rest._replace(pictures=pooled(vectors)), *frames]
        verdicts = self._bank.judge(percepts, None if owner is None else [owner] * len(percepts))
        return replace(sighting, recognised=self._recognised(verdicts), placed=self._placed(verdicts))

    def _recognised(self, verdicts: Verdicts) -> list[Recognised]:
        """The first row of verdicts is the upload's, and the others are its keyframes'."""
        found = []
        for column in np.argsort(-verdicts.chances[0], kind="stable")[:_MOST_TAGS].tolist():
            tag, chance = self._bank.tags[column], float(verdicts.chances[0, column])
            if chance > (_TAUNT_CHANCE if could_taunt(tag) else 0):
                judge, frames = (
                    self._bank.classifiers[verdicts.judges[0, column]],
                    verdicts.chances[1:, column],
                )
                keyframe = int(frames.argmax()) if frames.any() and judge.sense != Sense.SOUND else None
                passed = bool(verdicts.passed[0, column])
                found.append(
                    Recognised(
                        tag, chance, judge.error, passed, judge.sense.value, keyframe, self._broader[tag]
                    )
                )
        return found

    def _placed(self, verdicts: Verdicts) -> list[Placed]:
        upload = Verdicts(*(table[:1] for table in verdicts))  # type: ignore[arg-type]
        found = []
        for links, panel in self._panels:
            if (mean := panel.scores(upload)[0]) >= LEAST_SCORE:
                judged = np.flatnonzero(upload.judges[0, panel.columns] >= 0)
                scores = upload.scores[0, panel.columns][judged].tolist()
                found.append((mean, Placed([links[at] for at in judged], scores)))
        return [placed for _, placed in sorted(found, key=lambda pair: -pair[0])[:_MOST_CATEGORIES]]


class Recognisers:
    """A site's classifiers as they would have stood at earlier times. Each is fitted when first needed."""

    def __init__(self, course: Course, repository: Repository) -> None:
        self.course = course
        self._repository = repository
        self._ids = {example.video.id for example in course.examples}
        self._fitted: dict[int, Recogniser] = {}

    @cached_property
    def _sizes(self) -> list[int]:
        sizes = [len(self.course.examples)]
        while (fewer := int(sizes[-1] * _STEP_BACK)) >= _FEWEST_REPLAYED:
            sizes.append(fewer)
        return sizes

    def for_video(self, video_id: str, time: float, frozen: bool) -> Recogniser:
        """Fitted to earlier videos only; or, if `frozen` and this video is not among them, to all."""
        examples, anytime = self.course.examples, frozen and video_id not in self._ids
        size = next((n for n in self._sizes if anytime or (n and examples[n - 1].video.time < time)), 0)
        if size not in self._fitted:
            kept = (one for sense in UPLOAD_SENSES for one in self.course.fit(sense, size).kept)
            self._fitted[size] = Recogniser(Bank(kept), self._repository)
        return self._fitted[size]
