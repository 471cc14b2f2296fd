"""Fits each part of a model to replayed uploads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import lightgbm
import numpy as np

from app.fusion import blend, ranker
from app.fusion.blend import Blend
from app.fusion.model import Model, Uploader
from app.fusion.personal import LeastSquaresSums
from app.fusion.thesis import Mix
from app.fusion.trees import Trees, matrix, shipped
from app.runtime.arrays import Floats, Mask
from app.training.grid import GRID, average_precision, best_mix, best_rule
from app.training.replay import Replayed, Round

_STAGES = 6
_LIKELY = 0.05
_ROWS_AT_ONCE = 2_000  # so that they stay in the processor's cache
# Tuned on the ends of the train files of youtube-2020, youtube-2025 and channels-2023.
_TREE_OPTIONS = {
    "objective": "binary",
    "max_bin": 127,
    "feature_fraction": 0.35,
    "lambda_l2": 80,
    "min_sum_hessian_in_leaf": 10,
    "min_data_in_leaf": 100,
    "force_row_wise": True,
    "deterministic": True,
    "verbose": -1,
}


def with_sums(model: Model, uploads: Sequence[Replayed]) -> Model:
    """The model, with these uploads added to what the personal weights rest on."""
    site, uploaders = model.site, dict(model.uploaders)
    for upload in uploads:
        for first in upload.rounds[:1]:
            gained = LeastSquaresSums.of_upload(first.scores, first.taken)
            site = site.plus(gained)
            known = uploaders.get(upload.user)
            uploaders[upload.user] = Uploader(upload.traits, known.sums.plus(gained) if known else gained)
    return replace(model, site=site, uploaders=uploaders)


def with_thesis_weights(model: Model, uploads: Sequence[Replayed]) -> Model:
    by_score, by_rank = np.zeros((2, len(GRID)))
    oracles: dict[str, list[Floats]] = defaultdict(list)
    for upload in uploads:
        if upload.trial.taken.any():
            by_score += upload.trial.on_grid(by_rank=False)
            by_rank += (precisions := upload.trial.on_grid(by_rank=True))
            if precisions.max() > 0:
                oracles[upload.user].append(GRID[precisions >= precisions.max() - 1e-9].mean(axis=0))
    uploaders = {
        user: known._replace(best_mix=Mix(*np.mean(oracles[user], axis=0).tolist()))
        if user in oracles
        else known
        for user, known in model.uploaders.items()
    }
    return replace(
        model,
        rule=best_rule([upload.trial for upload in uploads]),
        rank_mix=best_mix(by_rank),
        score_mix=best_mix(by_score),
        by_rank=bool(by_rank.max() >= by_score.max()),
        uploaders=uploaders,
    )


def weighted_rounds(uploads: Sequence[Replayed]) -> Iterator[tuple[Round, Floats]]:
    """Each round with its uploader's weights, as fitted to older uploads alone."""
    model = Model()
    times = np.array([upload.time for upload in uploads])
    starts = np.unique(times.searchsorted(times[:: max(len(times) // _STAGES, 1)])).tolist()
    for start, stop in zip(starts, [*starts[1:], len(uploads)], strict=True):
        for upload in uploads[start:stop]:
            weights = model.weights(upload.user, upload.standing_traits).own
            yield from ((one, weights) for one in upload.rounds)
        model = with_sums(model, uploads[start:stop])


class Examples:
    """The candidates of many rounds, as one table."""

    def __init__(self, rounds: Sequence[tuple[Round, Floats]], threads: int = 1) -> None:
        self._threads = threads
        summed = rounds[0][0].columns(rounds[0][1]).keys()
        self.names = sorted({name for names in {one.names for one, _ in rounds} for name in names} | summed)
        self.bounds = np.cumsum([0, *(len(one.kept) for one, _ in rounds)])
        self.table = np.zeros((self.bounds[-1], len(self.names)), np.float32)
        for (one, weights), start, stop in zip(rounds, self.bounds, self.bounds[1:], strict=False):
            self.table[start:stop] = matrix(one.columns(weights), self.names)
        self.taken = np.concatenate([one.taken[one.kept] for one, _ in rounds])
        self.importance = np.concatenate([one.importance for one, _ in rounds])
        self.floor = np.repeat([one.floor for one, _ in rounds], np.diff(self.bounds))
        self.columns = dict(zip(self.names, self.table.T, strict=True))

    def _log_odds(self, trees: Trees) -> Floats:
        parts = np.array_split(self.table, len(self.table) // _ROWS_AT_ONCE + 1)
        with ThreadPoolExecutor(self._threads) as pool:
            columns = (dict(zip(self.names, part.T, strict=True)) for part in parts)
            return np.concatenate(list(pool.map(trees.log_odds, columns)))

    @cached_property
    def _general(self) -> Floats:
        return ranker.with_passages(self.columns, self._log_odds(shipped()))

    def chances(self, model: Model) -> Floats:
        log_odds = blend.blended(model.blend, self.columns, self._general)
        log_odds += self._log_odds(model.trees) if model.trees else 0
        return ranker.chances(self.columns, log_odds, self.floor, model.blend)

    def fitted_blend(self) -> Blend:
        return blend.fit(self.columns, self._general, self.taken, self.importance)

    def hits(self, scores: Floats) -> list[Mask]:
        """For each round, which of its candidates were taken, in the order of their scores."""
        return [self.taken[a:b][np.argsort(-scores[a:b], kind="stable")] for a, b in pairwise(self.bounds)]

    def average_precision(self, scores: Floats) -> float:
        return float(np.mean(list(map(average_precision, self.hits(scores)))))

    def offsets(self, model: Model) -> list[float]:
        """For first and later uploads, the shift of the log-odds that fits the likely candidates best.

        One Newton step, damped so that a few uploads shift little.
        """
        chances, returning = self.chances(model), self.columns["own_videos"] > 0
        weights = self.importance * (chances > _LIKELY)
        errors = np.bincount(returning, weights * (self.taken - chances), 2)
        curvature = np.bincount(returning, weights * chances * (1 - chances), 2)
        return [float(offset) for offset in errors / (curvature + 30)]

    def boosted(self, rounds: int, leaves: int, rate: float, correcting: Blend | None = None) -> Trees:
        """With `correcting`, trees that add to the shipped ones as they are after that blend."""
        data = lightgbm.Dataset(
            self.table,
            self.taken,
            weight=self.importance,
            init_score=None if correcting is None else blend.blended(correcting, self.columns, self._general),
            feature_name=self.names,
        )
        options = _TREE_OPTIONS | {"num_leaves": leaves, "learning_rate": rate, "num_threads": self._threads}
        return Trees(lightgbm.train(options, data, rounds).model_to_string())
