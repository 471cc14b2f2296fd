"""Videos that resemble the upload in some way vote for their tags."""

from collections.abc import Callable

import numpy as np

from app.corpus.ids import numbered
from app.corpus.view import View
from app.runtime.arrays import Floats, Ints
from app.signals.query import Scored, top
from app.signals.reasons import Reason


def capped_per_uploader(view: View, rows: Ints, weights: Floats) -> Floats:
    """Scale weights so that an uploader's videos together count as much as the strongest of them."""
    _, owners = numbered(view.owners(rows))
    strongest = np.zeros(len(rows))
    np.maximum.at(strongest, owners, weights)
    scaled: Floats = weights * strongest[owners] / np.bincount(owners, weights)[owners]
    return scaled


class TagVote:
    def __init__(self, view: View, rows: Ints, weights: Floats) -> None:
        self._view = view
        self._rows = rows
        self._total = float(weights.sum())
        self._at, self._used = view.tags_of(rows)
        self.tags, inverse = numbered(self._used)
        self.votes = np.bincount(inverse, weights[self._at]).astype(float)
        self.strongest = np.zeros(len(self.tags))
        np.maximum.at(self.strongest, inverse, weights[self._at])

    def voters(self, tag: int) -> Ints:
        return self._rows.take(self._at.compress(self._used == tag))

    def scored(self, doubt: float, reason: Callable[[int], Reason]) -> Scored:
        """Each tag's share of the votes. `doubt` is a weight that votes for nothing, so that a
        few weak voters do not make a certainty. `reason` is given a tag's id."""
        shares = self.votes / (self._total + doubt or 1)
        return top(self._view, self.tags, shares, lambda at: reason(self.tags[at]), strongest=self.strongest)
