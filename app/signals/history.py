"""The uploader's own earlier tags."""

import numpy as np

from app.arrays import Floats, Ints
from app.corpus.columns import tally
from app.signals.query import DEPTH, Query, Reason, Scored, counted, once

RECENT = 100
"""Own uploads that are compared with a new one."""
_OTHER_CHANNEL = 0.1


@once
def channel_weights(query: Query) -> Floats:
    """How much each own video counts: less if the form names another of the account's channels."""
    view, channel = query.view, query.form.channel
    if not channel:
        return np.ones(len(view.own))
    cards = map(view.card, view.own.tolist())
    return np.array([1.0 if card and card.channel == channel else _OTHER_CHANNEL for card in cards])


@once
def recent_uploads(query: Query) -> tuple[Ints, Floats]:
    """The uploader's latest videos with their weights, those of the form's channel first."""
    weights = channel_weights(query)
    order = np.argsort(-weights, kind="stable")[:RECENT]
    return query.view.own[order], weights[order]


def own_votes(query: Query, rows: Ints, weights: Floats, wording: str) -> Scored:
    """Each tag's weighted share of these videos. Ties go to the first video, then to the tag's position."""
    at, used = query.view.tags_of(rows)
    tags, votes = tally(used, weights[at])
    first = np.full(len(tags), len(used))
    np.minimum.at(first, tags.searchsorted(used), np.arange(len(used)))
    best = np.lexsort((first, -votes.astype(np.float32)))[:DEPTH]

    def reasons(position: int) -> list[Reason]:
        uses = int((used == tags[best[position]]).sum())
        return [Reason(wording.format(uses=uses, videos=counted(len(rows), "video")))]

    return Scored(query.view.lexicon.names(tags[best]), votes[best] / (weights.sum() or 1), reasons)


@once
def history(query: Query) -> Scored:
    """Henter 3.3: the share of the uploader's videos that have the tag."""
    return own_votes(query, query.view.own, channel_weights(query), "you used it on {uses} of your {videos}")


@once
def habits(query: Query) -> tuple[Ints, Floats]:
    """The last ten uploads, the newest weighing most.

    Age is counted in uploads, so an archive that is imported years later ranks like a live site.
    """
    rows, weights = recent_uploads(query)
    return rows[:10], weights[:10] * np.arange(1.0, len(rows[:10]) + 1) ** -1.3


@once
def recent(query: Query) -> Scored:
    return own_votes(query, *habits(query), "you used it on {uses} of your last {videos}")
