"""Henter 4.8.1 and 4.8.3: grid searches for the rule's thresholds and the weighted sum's weights."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from app.fusion.thesis import Mix, Rule, ratings, subsystems
from app.runtime.arrays import Floats, Mask
from app.signals.neighbours import personal_transfer_with
from app.signals.query import Query

RANKS = 25
_DEPTH = 40  # of each subsystem's list; deeper tags hardly reach the first 25
_FRACTIONS = np.linspace(0, 1, 6)
# History first, so that among equally good weights the plainest wins.
_WEIGHTS = np.array([w for w in product(range(10, -1, -1), repeat=4) if sum(w) == 10]) / 10
GRID = np.array([[*weights, fraction] for fraction in _FRACTIONS for weights in _WEIGHTS])
_WORTH = np.cumsum(1 / np.arange(RANKS, 0, -1))[::-1] / RANKS
"""What a hit at each rank adds to the mean of P@1 to P@25, the thesis's average precision."""


def average_precision(hits: Mask) -> Floats:
    """Of each row of ranked hits."""
    top = hits[..., :RANKS]
    precision: Floats = top @ _WORTH[: top.shape[-1]]
    return precision


class Trial(NamedTuple):
    """One upload's ratings: by score or rank × personalisation fraction × subsystem × tag."""

    ratings: Floats
    taken: Mask
    history_size: int
    channels: int

    def precisions(self, weights: Floats, by_rank: bool) -> Floats:
        """The average precision of each row of weights, for each fraction."""
        votes = weights.astype(np.float32) @ self.ratings[int(by_rank)]
        # One integer holds the vote, the tie-break and the hit, since sorting beats argsort tenfold.
        low_bits = np.arange(len(self.taken), 0, -1) * 2 + self.taken
        keys = np.sort((votes.view(np.int32) & ~1023) | low_bits.astype(np.int32))[..., ::-1][..., :RANKS]
        precisions = average_precision((keys & 1).astype(bool) & (keys >= 1024))
        return np.broadcast_to(precisions, (len(_FRACTIONS), len(weights)))

    def on_grid(self, by_rank: bool) -> Floats:
        return self.precisions(_WEIGHTS, by_rank).ravel()

    def of_mix(self, mix: Mix, by_rank: bool) -> float:
        fraction = np.abs(_FRACTIONS - mix.personalisation).argmin()
        return float(self.precisions(np.array([mix[:4]]), by_rank)[fraction, 0])

    def of_rules(self, rules: Sequence[Rule]) -> Floats:
        history, neighbours, channel, _ = self.precisions(np.eye(4), by_rank=True)[0]
        least_history, least_channels = np.array(rules).T
        otherwise = np.where(self.channels >= least_channels, channel, neighbours)
        precisions: Floats = np.where(self.history_size >= least_history, history, otherwise)
        return precisions


def trial(query: Query, truth: frozenset[str]) -> Trial:
    history, _, channel, cooccurrence = subsystems(query, 0)
    fractions = _FRACTIONS if any(query.visual.own) else _FRACTIONS[:1]
    lists = [
        [history, personal_transfer_with(query, fraction), channel, cooccurrence] for fraction in fractions
    ]
    tags = dict.fromkeys(tag for parts in lists for part in parts for tag in part.tags[:_DEPTH])
    column = {tag: at for at, tag in enumerate(tags)}
    table = np.zeros((2, len(fractions), 4, len(tags)), np.float32)
    for (fraction, parts), subsystem in product(enumerate(lists), range(4)):
        columns = [column[tag] for tag in parts[subsystem].tags[:_DEPTH]]
        for by_rank in (False, True):
            table[int(by_rank), fraction, subsystem, columns] = ratings(parts[subsystem], by_rank)[:_DEPTH]
    taken = np.fromiter((tag in truth for tag in tags), bool)
    return Trial(table, taken, len(query.view.own), len(query.view.subscriptions))


def best_mix(precisions: Floats) -> Mix:
    return Mix(*GRID[precisions.round(9).argmax()].tolist())


def best_rule(trials: Sequence[Trial]) -> Rule:
    rules = [Rule(*least) for least in product((1, 2, 3, 5, 10), repeat=2)]
    return rules[int(np.sum([one.of_rules(rules) for one in trials], axis=0).round(9).argmax())]
