"""Fits a new model, and checks it on uploads that neither it nor the current one was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from app.fusion.model import Model
from app.language.passages import MOST_CHARACTERS
from app.runtime.progress import Progress
from app.training.dataset import LEAST_CHECKED, LEAST_FITTED, Dataset, Upload
from app.training.fitting import Examples, weighted_rounds, with_sums, with_thesis_weights
from app.training.replay import Replayed, replay
from app.training.second_stage import site_corrections

SAMPLE = 5_000
"""The newest uploads that are replayed."""
_MOST_CHECKED = 700
_LEAST_FOR_TREES = 200
_REPLAYED_CHARACTERS, _LEAST_REPLAYED = 4_000_000, 350


@dataclass(frozen=True)
class TrainingResult:
    message: str
    model: Model | None = None
    """The model to switch to, if any."""
    fitted: int = 0
    checked: int = 0
    figures: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each part's average precision on the checked uploads: of the current model, and of the new one."""


def split(uploads: Sequence[Upload], after: float = -np.inf) -> tuple[Sequence[Upload], Sequence[Upload]]:
    """Uploads to fit to, and the newest to check on, which are later than those and than `after`."""
    if not uploads:
        return [], []
    times = np.array([upload.video.time for upload in uploads])
    boundary = times[-min(max(len(times) // 7, LEAST_CHECKED), _MOST_CHECKED, len(times))]
    at = int(max(times.searchsorted(boundary), times.searchsorted(after, "right")))
    return uploads[:at], uploads[at:][-2 * _MOST_CHECKED :]


def rounds_for(uploads: int, budget: int = SAMPLE) -> int:
    """A small site replays each upload several times, with different inputs."""
    return int(np.clip(budget // max(uploads, 1), 1, 3))


def _ranker_precisions(models: Sequence[Model], checked: Sequence[Replayed], threads: int) -> list[float]:
    """Of models that differ only in their trees and blend."""
    weights = (models[0].ranker_weights(upload.user, upload.standing_traits) for upload in checked)
    rounds = [(one, own) for upload, own in zip(checked, weights, strict=True) for one in upload.rounds]
    if not rounds:
        return [0] * len(models)
    examples = Examples(rounds, threads)
    return [examples.average_precision(examples.chances(model)) for model in models]


def _thesis_precisions(model: Model, checked: Sequence[Replayed]) -> dict[str, float]:
    mix = model.rank_mix if model.by_rank else model.score_mix
    return {
        "rule": float(np.mean([upload.trial.of_rules([model.rule]) for upload in checked])),
        "weighted-sum": float(np.mean([upload.trial.of_mix(mix, model.by_rank) for upload in checked])),
    }


def _sample(dataset: Dataset) -> Sequence[Upload]:
    """Captions are slow to replay. Beside a text model of them all, the ranker needs only the newest."""
    if dataset.text.text_model is None:
        return dataset.uploads
    read = np.cumsum([min(len(upload.captions), MOST_CHARACTERS) for upload in reversed(dataset.uploads)])
    return dataset.uploads[-max(int(read.searchsorted(_REPLAYED_CHARACTERS)), _LEAST_REPLAYED) :]


def _ties(newest: Sequence[Upload]) -> str:
    tied = sum(upload.video.time == newest[0].video.time for upload in newest)
    return f" {tied:,} share one published_at, so give each its own time." if tied >= LEAST_FITTED else ""


def train(dataset: Dataset, current: Model, threads: int, progress: Progress) -> TrainingResult:
    older, newest = split(_sample(dataset), current.fitted_until)
    if len(older) < LEAST_FITTED or len(newest) < LEAST_CHECKED:
        return TrainingResult(
            f"Too little data, so the current model stays. Training needs {LEAST_FITTED} tagged uploads "
            f"to fit to and {LEAST_CHECKED} later ones to check on; "
            f"there are {len(older)} and {len(newest)}.{_ties(newest)}"
        )
    replayed: list[Replayed] = []
    for uploads, thin in ((older, True), (newest, False)):
        for upload in replay(dataset, uploads, rounds_for(len(dataset.uploads)), thin, threads):
            if len(replayed) % 100 == 0:
                progress(f"Replaying uploads: {len(replayed):,} of {len(older) + len(newest):,}")
            replayed.append(upload)
    fitted, checked = replayed[: len(older)], replayed[len(older) :]

    progress("Fitting weights")
    new = with_thesis_weights(
        with_sums(
            Model(fitted_until=fitted[-1].time, reads_text=dataset.text.text_model is not None), fitted
        ),
        fitted,
    )
    options = [
        replace(new, trees=current.trees, blend=current.blend, ranker_is_personal=personal)
        for personal in (True, False)
    ]
    rounds = list(weighted_rounds(fitted))
    examples = Examples(rounds, threads) if rounds and len(fitted) >= _LEAST_FOR_TREES else None
    if examples:
        progress("Fitting the ranker")
        blend = examples.fitted_blend()
        options[:0] = [replace(new, blend=blend, trees=examples.boosted(80, 24, 0.06, correcting=blend))]
        options[1:1] = [replace(new, blend=blend)] if blend else []

    progress("Checking on the newest uploads")
    alike = options[:-1], options[-1:], [current]
    *precisions, standing = (one for models in alike for one in _ranker_precisions(models, checked, threads))
    new = options[int(np.argmax(precisions))]
    if examples:  # offsets change no order, so the check holds
        new = replace(new, offsets=examples.offsets(new))
    before = _thesis_precisions(current, checked) | {"ranker": standing}
    after = _thesis_precisions(new, checked) | {"ranker": max(precisions)}
    figures = {name: {"current": round(before[name], 4), "new": round(after[name], 4)} for name in before}
    if after["rule"] < before["rule"]:
        new = replace(new, rule=current.rule)
    if after["weighted-sum"] < before["weighted-sum"]:
        new = replace(new, rank_mix=current.rank_mix, score_mix=current.score_mix, by_rank=current.by_rank)
    result = f"{after['ranker']:.4f} against {before['ranker']:.4f} on the newest {len(checked):,} uploads"
    if after["ranker"] < before["ranker"]:
        return TrainingResult(
            f"The current model stays: the new one scored {result}.", None, len(fitted), len(checked), figures
        )
    new = replace(new, second_stage=current.second_stage)
    new = replace(new, second_stage=site_corrections(dataset, older, newest, new))
    return TrainingResult(f"The new model scored {result}.", new, len(fitted), len(checked), figures)
