"""Grouping, counting and looking up arrays of ids."""

from typing import NamedTuple

import numpy as np

from app.runtime.arrays import Floats, Ints, Mask


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index of every range, beside the position of its range."""
    lengths = stops - starts
    positions = np.arange(len(lengths)).repeat(lengths)
    return positions, np.arange(len(positions)) + (stops - lengths.cumsum()).repeat(lengths)


def places(positions: Ints) -> Ints:
    """For the rising positions that `spans` gives, how far into its range each entry lies."""
    into: Ints = np.arange(len(positions)) - positions.searchsorted(positions)
    return into


def _opens_run(ordered: Ints) -> Mask:
    opens = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=opens[1:])
    return opens


def distinct_ids(ids: Ints) -> Ints:
    """In rising order. `np.unique` hashes, which is slower than this sort."""
    ordered = np.sort(ids)
    return ordered[_opens_run(ordered)]


def numbered(ids: Ints) -> tuple[Ints, Ints]:
    """The distinct ids in rising order, and the position among them of each of `ids`."""
    if _is_dense(ids):
        present = np.zeros(ids.max() + 1, bool)
        present[ids] = True
        found = present.nonzero()[0]
        numbers = np.empty(len(present), np.int64)
        numbers[found] = np.arange(len(found))
        return found, numbers[ids]
    order = ids.argsort()
    opens = _opens_run(ordered := ids[order])
    numbers = np.empty(len(ids), np.int64)
    numbers[order] = opens.cumsum() - 1
    return ordered[opens], numbers


def _is_dense(ids: Ints) -> bool:
    """Whether a table of all ids beats sorting."""
    return len(ids) > 0 and bool(len(ids) * 20 > ids.max())


def positions_in(keys: Ints, wanted: Ints) -> Ints:
    """What `searchsorted` gives. Searches of a long array go in step, so their waits for memory overlap."""
    if len(keys) < 200_000 or wanted.size < 200:
        return keys.searchsorted(wanted)
    at, length = np.zeros(wanted.shape, np.int64), len(keys)
    while half := length // 2:
        at += (keys[half:].take(at) < wanted) * half
        length -= half
    at += keys.take(at) < wanted
    return at


def is_in(ids: Ints, others: Ints) -> Mask:
    """What `np.isin` gives, without the set-up that is most of its time in a request."""
    if not len(others):
        return np.zeros(len(ids), bool)
    ordered = np.sort(others)
    found: Mask = ordered.take(ordered.searchsorted(ids), mode="clip") == ids
    return found


def sum_by_id(ids: Ints, weights: Floats | Ints | None = None) -> tuple[Ints, Floats]:
    """The distinct ids in rising order, each with the sum of its weights."""
    found, numbers = numbered(ids)
    return found, np.bincount(numbers, weights).astype(float)


def contenders(scores: Floats | Ints, most: int) -> Ints:
    """Positions of the `most` highest positive scores, and of any that tie with them.

    Callers round to float32 first, so that the order in which a sum was taken breaks no tie.
    """
    least = np.partition(scores, -most)[-most] if len(scores) > most > 0 else 0
    return (scores >= least if least > 0 else scores > 0).nonzero()[0]


class IdSums(NamedTuple):
    """Distinct ids in rising order, with the sum of each one's weights and the place of its first use."""

    ids: Ints
    sums: Floats
    firsts: Ints

    @classmethod
    def of(cls, used: Ints, weights: Floats | None = None) -> "IdSums":
        ids, numbers = numbered(used)
        firsts = np.full(len(ids), len(used))
        np.minimum.at(firsts, numbers, np.arange(len(used)))
        return cls(ids, np.bincount(numbers, weights).astype(float), firsts)

    def best(self, most: int) -> Ints:
        """Positions of the largest sums; among equals, the one used first."""
        at = contenders(sums := self.sums.astype(np.float32), most)
        best: Ints = at[np.lexsort((self.firsts[at], -sums[at]))[:most]]
        return best


def look_up(keys: Ints, values: Floats, wanted: Ints) -> Floats:
    """The value of each wanted key, or 0. `keys` are sorted."""
    if not len(keys):
        return np.zeros(len(wanted))
    at = keys.searchsorted(wanted)
    return np.where(keys.take(at, mode="clip") == wanted, values.take(at, mode="clip"), 0.0)


def ranks(scores: Floats) -> Ints:
    """Each score's rank, from 0 for the highest. Among equals, the first wins."""
    return np.argsort(np.argsort(-scores, kind="stable"))
