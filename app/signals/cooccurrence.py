"""Tags that go with other tags."""

from collections.abc import Callable

import numpy as np

from app.corpus.ids import is_in, sum_by_id
from app.corpus.view import View
from app.language.tags import fold
from app.runtime.arrays import Floats, Ints
from app.signals.history import recent
from app.signals.query import Query, Scored, once, top
from app.signals.reasons import Reason, counted
from app.signals.voting import TagVote, capped_per_uploader

_MOST_POSTINGS = 5_000
_MOST_VIDEOS = 100
Wording = Callable[[str], Reason]
"""Gives the reason for a tag that goes with this one."""


def _naming(message: str) -> Wording:
    return lambda seed: Reason(message, {"tag": seed})


def _goes_with(view: View, tag: int, seeds: Ints, wording: Wording, count_own: bool = False) -> Reason:
    """Name the seed that shares most videos with the tag."""
    at, rows = view.rows_with(seeds)
    shared = is_in(rows, view.rows_with(np.array([tag]))[1]) & (seeds[at] != tag)
    shared &= count_own | ~view.is_own(rows)
    if not shared.any():
        return counted("site", view.usage(np.array([tag]))[0][0])
    seed = seeds[view.best_tags(seeds, np.bincount(at[shared], minlength=len(seeds)).astype(float), 1)]
    return wording(view.lexicon.names(seed)[0])


@once
def cooccurrence(query: Query) -> Scored:
    """Henter 3.4: how often a tag shares a video with each tag of the history, times that tag's uses."""
    view = query.view
    seeds, uses, _ = view.own_tags
    at, rows = view.rows_with(seeds)
    tags, votes = view.votes(*sum_by_id(rows, uses[at]))
    favourites = seeds[view.best_tags(seeds, uses, 20)]
    scores = votes / max(view.size * len(view.own), 1)
    wording = _naming("with-own-tag")
    return top(view, tags, scores, lambda at: _goes_with(view, tags[at], favourites, wording, count_own=True))


def companions(view: View, seeds: Ints, weights: Floats, wording: Wording) -> Scored:
    """The tags of the videos that best match the seeds. Rare seeds count more, and the work is bounded."""
    if not seeds.any():
        return Scored()
    videos, _ = view.usage(seeds)
    rarest = view.best_tags(seeds, np.where(videos > 0, 1 / np.maximum(videos, 1), 0), len(seeds))
    rarest = rarest[np.cumsum(videos[rarest]) - videos[rarest] < _MOST_POSTINGS]
    seeds, weights = seeds[rarest], weights[rarest] * np.log1p(view.size / videos[rarest])
    at, rows = view.rows_with(seeds)
    others = ~view.is_own(rows)
    rows, match = sum_by_id(rows[others], weights[at[others]])
    best = view.best_rows(rows, match, _MOST_VIDEOS)
    vote = TagVote(view, rows[best], capped_per_uploader(view, rows[best], match[best] ** 2))
    return vote.scored(weights.max(initial=1) ** 2, lambda tag: _goes_with(view, tag, seeds, wording))


@once
def related(query: Query) -> Scored:
    """What other uploaders put beside this uploader's recent tags."""
    habits = recent(query)
    seeds = query.view.lexicon.ids(habits.tags[:20])
    return companions(query.view, seeds, habits.scores[:20], _naming("others-with-own-tag"))


@once
def chosen(query: Query) -> Scored:
    """What other uploaders put beside the tags chosen so far."""
    seeds = query.view.lexicon.ids(map(fold, query.form.tags))
    return companions(query.view, seeds, np.ones(len(seeds)), _naming("with-chosen"))
