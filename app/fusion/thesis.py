"""The fusions of Henter's thesis."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.runtime.arrays import Floats
from app.signals.channel import channel
from app.signals.cooccurrence import cooccurrence
from app.signals.history import history
from app.signals.neighbours import PERSONALISATION, neighbours, personal_transfer_with
from app.signals.query import Query, Scored
from app.signals.reasons import Reason


class Rule(NamedTuple):
    min_history: int = 1
    min_channels: int = 1


class Mix(NamedTuple):
    """The weights of the four subsystems, and the personalisation fraction of the transfer."""

    history: float = 0.6
    transfer: float = 0.2
    channel: float = 0.1
    cooccurrence: float = 0.1
    personalisation: float = PERSONALISATION


def by_rule(query: Query, rule: Rule) -> Scored:
    """Algorithm 9."""
    if len(query.view.own) >= rule.min_history:
        return history(query)
    return channel(query) if len(query.view.subscriptions) >= rule.min_channels else neighbours(query)


def subsystems(query: Query, personalisation: float) -> list[Scored]:
    """In the order of a `Mix`."""
    return [
        history(query),
        personal_transfer_with(query, personalisation),
        channel(query),
        cooccurrence(query),
    ]


def ratings(scored: Scored, by_rank: bool) -> Floats:
    return 1 / np.arange(1.0, len(scored.tags) + 1) if by_rank else scored.scores


def weighted_sum(parts: Sequence[Scored], weights: Sequence[float], by_rank: bool) -> Scored:
    """Algorithm 10. Ties keep the order of the earlier part."""
    totals: dict[str, float] = defaultdict(float)
    shares: dict[str, list[tuple[float, int, int]]] = defaultdict(list)
    for number, (part, weight) in enumerate(zip(parts, weights, strict=True)):
        if weight > 0:
            for position, (tag, rating) in enumerate(
                zip(part.tags, ratings(part, by_rank).tolist(), strict=True)
            ):
                totals[tag] += weight * rating
                shares[tag].append((weight * rating, number, position))
    tags = sorted(totals, key=lambda tag: -round(totals[tag], 9))

    def reasons(at: int) -> list[Reason]:
        largest = sorted(shares[tags[at]], reverse=True)[:2]
        return [reason for _, number, position in largest for reason in parts[number].reasons(position)]

    return Scored(tags, np.array([totals[tag] for tag in tags]), reasons)


def mixed(query: Query, mix: Mix, by_rank: bool) -> Scored:
    return weighted_sum(subsystems(query, mix.personalisation), mix[:4], by_rank)
