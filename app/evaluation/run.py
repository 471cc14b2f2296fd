"""Suggests for each test upload with every method, through the code that serves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import numpy as np

from app.errors import InvalidInput
from app.evaluation.metrics import Judged, calibration, measure
from app.evaluation.stop_words import is_stop_word
from app.fusion.methods import DEFAULT_METHOD, METHODS
from app.fusion.model import Model
from app.fusion.policy import Policy, listed
from app.fusion.thesis import mixed
from app.runtime.progress import Progress
from app.signals.concept import Concept, detect_concept, vocabulary_of
from app.signals.query import Query, Scored
from app.training.dataset import Dataset, Upload
from app.training.grid import best_mix, trial

_LISTED = 50
"""Of each ranking: the 25 that are measured, and as many again for stop words."""
_INPUTS = ("media", "title", "description", "captions")


def _true_concept(query: Query, upload: Upload) -> Scored | None:
    stated = upload.video.concept
    return vocabulary_of(query.view, Concept(stated, stated=True)) if stated else None


def _best_weights(query: Query, upload: Upload) -> Scored:
    return mixed(query, best_mix(trial(query, upload.truth).on_grid(by_rank=True)), by_rank=True)


ORACLES: dict[str, Callable[[Query, Upload], Scored | None]] = {
    "oracle-concept": _true_concept,
    "oracle-weighted-sum": _best_weights,
}
"""Upper bounds. They read the answer, so they cannot be served."""


@dataclass(frozen=True)
class Plan:
    methods: Sequence[str] = (*METHODS, *ORACLES)
    inputs: Sequence[str] = _INPUTS
    stop_words: bool = False

    @classmethod
    def of(cls, methods: Sequence[str], inputs: str, stop_words: bool) -> "Plan":
        sent = list(filter(None, inputs.split(",")))
        for chosen, known in ((methods, cls.methods), (sent, _INPUTS)):
            if unknown := set(chosen).difference(known):
                raise InvalidInput(f"{unknown.pop()!r} is not one of: {', '.join(known)}.")
        return cls(methods or cls.methods, sent, stop_words)

    def kept_tags(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag in tags if not (self.stop_words and is_stop_word(tag))]

    def as_sent(self, upload: Upload) -> Upload:
        withheld: dict[str, Any] = {name: "" for name in ("title", "description") if name not in self.inputs}
        video = upload.video._replace(tags=self.kept_tags(upload.video.tags), **withheld)
        has_media = "media" in self.inputs
        captions = upload.captions if "captions" in self.inputs else ""
        results = upload.results.only(file=has_media, form=not withheld and captions == upload.captions)
        sent = upload if has_media else Upload(video)
        return sent._replace(video=video, results=results, captions=captions)


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    """In words, what each suggestion could see."""
    figures: dict[str, dict[str, dict[str, float]]]
    """By method, slice and metric."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def _detector_figures(guesses: Sequence[tuple[str, str]]) -> dict[str, float]:
    """The share of right guesses, overall and as the thesis's mean over the concepts (4.6.1)."""
    true, guessed = np.array(guesses).T
    right = true == guessed
    by_concept = [right[guessed == name].mean() if name in guessed else 0 for name in set(true)]
    return {
        "concept accuracy": round(float(right.mean()), 4),
        "concept precision": round(float(np.mean(by_concept)), 4),
    }


def evaluate(
    dataset: Dataset, model: Model, plan: Plan, frozen: bool, progress: Progress
) -> dict[str, dict[str, dict[str, float]]]:
    results: dict[tuple[str, str], list[tuple[Judged, str]]] = defaultdict(list)
    guesses = []
    for done, upload in enumerate(map(plan.as_sent, dataset.uploads)):
        if done % 50 == 0:
            progress(f"Evaluating: {done:,} of {len(dataset.uploads):,}")
        query, truth = dataset.query(upload, frozen), upload.truth
        for name in plan.methods:
            ranking = ORACLES[name](query, upload) if name in ORACLES else METHODS[name](query, model)
            if ranking is not None:
                ranking = _only(ranking, islice(listed(query, ranking, Policy()), _LISTED))
                judged = Judged.of(_without_stop_words(ranking) if plan.stop_words else ranking, truth)
                for part in ("all", "returning" if len(query.view.own) else "first upload"):
                    results[name, part].append((judged, upload.video.owner))
        if upload.video.concept and query.visual.site:
            detected = detect_concept(query)
            guesses.append((upload.video.concept, detected.name if detected else ""))

    figures: dict[str, dict[str, dict[str, float]]] = {}
    for name in plan.methods:
        for part in ("all", "returning", "first upload"):
            if results[name, part]:
                judgements, uploaders = zip(*results[name, part], strict=True)
                extra = calibration(judgements) if name == DEFAULT_METHOD else {}
                figures.setdefault(name, {})[part] = measure(judgements, uploaders) | extra
    if guesses and "concept" in figures:
        figures["concept"]["all"] |= _detector_figures(guesses)
    return figures


def _without_stop_words(ranking: Scored) -> Scored:
    """The corpus has none, but a title can bring them back."""
    return _only(ranking, (at for at, tag in enumerate(ranking.tags) if not is_stop_word(tag)))


def _only(ranking: Scored, positions: Iterable[int]) -> Scored:
    kept = list(positions)
    return Scored([ranking.tags[at] for at in kept], ranking.scores[kept])
