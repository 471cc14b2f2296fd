"""The uploader's own earlier tags."""

from collections.abc import Callable

import numpy as np

from app.corpus.ids import IdSums, places
from app.runtime.arrays import Floats, Ints
from app.signals.query import DEPTH, Query, Scored, once
from app.signals.reasons import Reason, counted

RECENT = 100
"""Own uploads that are compared with a new one."""
_OTHER_CHANNEL = 0.1
_HALFWAY_PLACE = 25  # tuned on the ends of the train files of youtube-2020 and channels-2023


def _channel_weights(query: Query) -> Floats:
    """How much each own video counts: less if the form names another of the account's channels."""
    return np.where(query.view.in_channel(query.view.own, query.form.channel), 1, _OTHER_CHANNEL)


@once
def recent_uploads(query: Query) -> tuple[Ints, Floats]:
    """The uploader's latest videos with their weights, those of the form's channel first."""
    own = query.view.own
    if not query.form.channel:
        return own[:RECENT], np.ones(len(own[:RECENT]))
    weights = _channel_weights(query)
    order = np.argsort(-weights, kind="stable")[:RECENT]
    return own[order], weights[order]


@once
def habits(query: Query) -> tuple[Ints, Floats]:
    """The last ten uploads, the newest weighing most.

    Age is counted in uploads, so an archive that is imported years later ranks like a live site.
    """
    rows, weights = recent_uploads(query)
    return rows[:10], weights[:10] * np.arange(1.0, len(rows[:10]) + 1) ** -1.3


def _shares(query: Query, votes: IdSums, total: float, reason: Callable[[Ints], Reason]) -> Scored:
    """Ties go to the newest upload, then to the tag's position in it."""
    best = votes.best(DEPTH)
    tags = votes.ids[best]
    names = query.view.lexicon.names(tags)
    return Scored(names, votes.sums[best] / (total or 1), lambda at: [reason(tags[at : at + 1])])


@once
def history(query: Query) -> Scored:
    """Henter 3.3: the share of the uploader's videos that have the tag."""
    view = query.view
    votes, total = view.own_tags, float(len(view.own))
    if query.form.channel:
        (at, used), weights = view.tags_of(view.own), _channel_weights(query)
        votes, total = IdSums.of(used, weights[at]), weights.sum()

    def reason(tag: Ints) -> Reason:
        if len(view.own) == 1:
            return Reason("last-video")
        return counted("history", view.own_uses(tag)[0], total=len(view.own))

    return _shares(query, votes, total, reason)


@once
def recent(query: Query) -> Scored:
    """The tags of the latest uploads. Uploaders repeat the start of a list more than its end."""
    rows, weights = habits(query)
    at, used = query.view.tags_of(rows)

    def among_latest(uses: Ints, videos: int) -> Reason:
        return Reason("last-video") if videos == 1 else counted("recent", (uses < videos).sum(), total=videos)

    def reason(tag: Ints) -> Reason:
        uses = at[used == tag]
        if (rows == query.view.own[: len(rows)]).all():
            return among_latest(uses, len(rows))
        videos = int(query.view.in_channel(rows, query.form.channel).sum())  # the form's channel comes first
        if (uses >= videos).all():
            return Reason("other-channel")
        return Reason("in-channel", {"reason": among_latest(uses, videos)})

    return _shares(
        query, IdSums.of(used, weights[at] / (1 + places(at) / _HALFWAY_PLACE)), weights.sum(), reason
    )
