"""Replays uploads, once, into the table that all fitting and checking reads."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from app.fusion.candidates import candidates
from app.fusion.features import features, with_weighted_sum
from app.fusion.ranker import starter_floor
from app.fusion.similar_users import traits, without_upload
from app.fusion.trees import matrix
from app.index.matches import VisualMatches
from app.runtime.arrays import Floats, Ints, Mask
from app.runtime.forking import forked_map
from app.signals.query import Query
from app.signals.registry import DEFAULT_WEIGHTS
from app.training.dataset import Dataset, Upload
from app.training.grid import Trial, trial


@dataclass(frozen=True)
class Round:
    """The ranker's candidates for one upload, with some of its inputs."""

    scores: Floats
    taken: Mask
    floor: float
    kept: Ints
    """The candidates whose features are kept. Most unlikely ones that were not taken are left out."""
    importance: Floats
    """How many candidates each kept one stands for."""
    names: tuple[str, ...]
    values: Floats

    def columns(self, weights: Floats) -> dict[str, Floats]:
        summed = with_weighted_sum({}, self.scores, weights)
        return dict(zip(self.names, self.values.T, strict=True)) | {
            k: v[self.kept] for k, v in summed.items()
        }


class Replayed(NamedTuple):
    user: str
    time: float
    traits: Floats
    trial: Trial
    rounds: list[Round]

    @property
    def standing_traits(self) -> Floats:
        return without_upload(self.traits)


def withheld(query: Query, upload: Upload, rng: random.Random) -> Query:
    """The same upload at another moment of filling in the form."""
    form, tags = query.form, upload.video.tags
    if rng.random() < 0.6:
        form = replace(form, title="", description=form.description if rng.random() < 0.1 else "")
    elif rng.random() < 0.6:
        form = replace(form, description="")
    if form.captions and rng.random() < 0.3:
        form = replace(form, captions="")
    if len(tags) > 1 and rng.random() < 0.25:
        form = replace(form, tags=rng.sample(tags, rng.randint(1, min(len(tags) - 1, 5))))
    keeps_pictures = rng.random() < (0.5 if form.title else 0.85)
    keeps_text = replace(form, tags=query.form.tags) == query.form
    results = query.results.only(file=keeps_pictures, form=keeps_text)
    return Query(query.view, form, query.visual if keeps_pictures else VisualMatches(), results, query.text)


def play(query: Query, truth: frozenset[str], thinning: np.random.Generator | None) -> Round | None:
    found = candidates(query)
    if not found.tags:
        return None
    taken = np.fromiter((tag in truth for tag in found.tags), bool)
    chance = np.ones(len(taken))
    kept = np.arange(len(taken))
    if thinning:
        total = found.scores @ DEFAULT_WEIGHTS
        chance = np.where(taken, 1, np.clip(np.maximum(5 * total, total / (total.max() + 1e-9)), 0.12, 1))
        kept = np.flatnonzero(thinning.random(len(taken)) < chance)
    columns = features(query, found)
    values = matrix(columns, list(columns))[kept]
    return Round(found.scores, taken, starter_floor(query), kept, 1 / chance[kept], tuple(columns), values)


def replay(
    dataset: Dataset, uploads: Sequence[Upload], rounds: int, thin: bool, processes: int = 1
) -> Iterator[Replayed]:
    """The first round of an upload mostly has all its inputs. Further rounds have some withheld."""

    def replayed(upload: Upload) -> Replayed:
        rng = random.Random(upload.video.id)
        thinning = np.random.default_rng(rng.getrandbits(64)) if thin else None
        query, truth = dataset.query(upload), upload.truth
        first = withheld(query, upload, rng) if rounds == 1 and rng.random() < 0.25 else query
        queries = [first, *(withheld(query, upload, rng) for _ in range(rounds - 1))]
        inputs = [
            (one.form, bool(one.visual.seconds), [found.extractor for found in one.results])
            for one in queries
        ]
        played = [
            play(one, truth, thinning) for at, one in enumerate(queries) if inputs.index(inputs[at]) == at
        ]
        video = upload.video
        return Replayed(
            video.owner, video.time, traits(query), trial(query, truth), list(filter(None, played))
        )

    return forked_map(replayed, uploads, processes)
