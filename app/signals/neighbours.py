"""The tags of videos that look like the upload."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.corpus.ids import is_in, sum_by_id
from app.corpus.view import View
from app.index.matches import Match
from app.runtime.arrays import Floats, Ints
from app.signals.query import Query, Scored, once
from app.signals.reasons import Reason, clock, counted
from app.signals.voting import TagVote

PERSONALISATION = 0.7
"""The thesis's best share of the history in a personal transfer (4.7)."""


class Neighbours(NamedTuple):
    """The videos that match one keyframe, nearest first."""

    rows: Ints
    distances: Floats


def _visible(view: View, matches: Sequence[Match]) -> Neighbours:
    at, rows = view.rows_of(video_id for video_id, _ in matches)
    return Neighbours(rows, np.array([distance for _, distance in matches])[at])


@once
def site_neighbours(query: Query) -> list[Neighbours]:
    return [_visible(query.view, matches) for matches in query.visual.site]


@once
def own_neighbours(query: Query) -> list[Neighbours]:
    return [_visible(query.view, matches) for matches in query.visual.own]


def seen_at(query: Query, reason: Reason, keyframe: int) -> Reason:
    """The reason with its keyframe and, unless that is a still picture, with its time."""
    if (seconds := query.visual.seconds[keyframe]) is None:
        return reason._replace(keyframe=keyframe)
    return Reason("seen-at", {"reason": reason, "time": clock(seconds)}, keyframe)


def reverse_ranks(count: int) -> Floats:
    return np.arange(count, 0, -1.0)


def transfer(query: Query, votes: Sequence[tuple[Ints, Floats]], doubt: float = 0) -> Scored:
    """Let videos vote for their tags. `votes` holds rows and their weights for each keyframe."""
    if not votes:
        return Scored()
    rows, weights = map(np.concatenate, zip(*votes, strict=True))
    keyframes = np.repeat(np.arange(len(votes)), [len(rows) for rows, _ in votes])
    vote = TagVote(query.view, *sum_by_id(rows[weights > 0], weights[weights > 0] / len(votes)))

    def reason(tag: int) -> Reason:
        voters = vote.voters(tag)
        keyframe = int(np.bincount(keyframes, weights * is_in(rows, voters)).argmax())
        message = "own-lookalikes" if query.view.is_own(voters).all() else "lookalikes"
        return seen_at(query, counted(message, len(voters)), keyframe)

    return vote.scored(doubt, reason)


@once
def neighbours(query: Query) -> Scored:
    """Henter 3.6.4: each neighbour of each keyframe votes with the reverse of its rank."""
    return transfer(query, [(rows, reverse_ranks(len(rows))) for rows, _ in site_neighbours(query)])


def personal_transfer_with(query: Query, personalisation: float) -> Scored:
    """Henter 3.7: the history and the neighbours vote from one list, ordered by distance.

    `personalisation` is the history's share of the total weight. A video of the history is in
    the list once, as history, unless the history has no weight.
    """
    if personalisation == 0:
        return neighbours(query)
    voters = []
    for site, own in zip(site_neighbours(query), own_neighbours(query), strict=True):
        others = ~query.view.is_own(site.rows)
        sizes = np.array([len(own.rows), others.sum()])
        weights = np.repeat(np.array([personalisation, 1 - personalisation]) / np.maximum(sizes, 1), sizes)
        order = np.argsort(np.concatenate([own.distances, site.distances[others]]), kind="stable")
        rows = np.concatenate([own.rows, site.rows[others]])[order]
        voters.append((rows, weights[order] * reverse_ranks(len(rows))))
    return transfer(query, voters)


@once
def personal_transfer(query: Query) -> Scored:
    return personal_transfer_with(query, PERSONALISATION)
