"""Which of a text's overlapping phrases are stray pieces of a better one."""

from collections.abc import Mapping
from itertools import compress

import numpy as np

from app.runtime.arrays import Floats
from app.tagger.analysis import Marked

_RIVAL = 0.12
"""The careful chance from which a phrase can displace another."""
_FAR_BETTER = 3
_SURE = 0.5
_WHOLE, _NEARLY_AS_GOOD = 0.6, 0.8


def stray_pieces(marks: Mapping[str, Marked]) -> set[str]:
    """A phrase that ends in a particle, an article or a part's number is one. So is a phrase that

    - cuts across a better one: `mini sewing`, beside `sewing machine`;
    - overlaps a far better one: `sewing machine review`;
    - or lies inside one that is nearly as good: `machine`.
    """
    rivals = [mark for mark in marks.values() if mark.is_read and mark.careful >= _RIVAL]
    starts, ends, careful = (column[:, None] for column in _columns(list(marks.values())))
    rival_starts, rival_ends, rival = _columns(rivals)
    overlaps = (
        (starts < rival_ends) & (ends > rival_starts) & ((starts != rival_starts) | (ends != rival_ends))
    )
    inside, around = (
        (starts >= rival_starts) & (ends <= rival_ends),
        (starts <= rival_starts) & (ends >= rival_ends),
    )
    is_beaten = (rival > _FAR_BETTER * careful) | (~inside & ~around & (rival > careful))
    is_beaten |= inside & (rival >= np.maximum(_WHOLE, _NEARLY_AS_GOOD * careful))
    beaten = compress(marks, (overlaps & is_beaten).any(axis=1))
    return {*beaten, *(tag for tag, mark in marks.items() if _ends_badly(mark))}


def _ends_badly(mark: Marked) -> bool:
    """`take 4` numbers a part; in `Windows 11`, the tagger is sure of the number."""
    *others, last = mark.phrase.words
    is_numbered = last.text.isdigit() and len(last.text) <= 2 and mark.careful < _SURE
    return bool(others) and (last.is_function or is_numbered)


def _columns(marks: list[Marked]) -> Floats:
    return np.array([(mark.phrase.start, mark.phrase.end, mark.careful) for mark in marks]).reshape(-1, 3).T
