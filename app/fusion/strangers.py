"""Which of other people's tags may be put on an uploader who has never used them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from app.arrays import Ints, Mask
from app.signals.query import Query
from app.signals.registry import BASES, SIGNALS, Basis
from app.signals.text import body_words, headline_words
from app.text import words
from app.vocabulary.guard import could_taunt, is_harmless, is_term

_STARTER = list(SIGNALS).index("vocabulary")
_OF = {basis: np.flatnonzero(basis == BASES) for basis in Basis}


def _fit_for_a_stranger(tag: str) -> bool:
    return is_harmless(tag) and not could_taunt(tag)


def _words_or_symbols(tag: str) -> set[str]:
    """A tag of emoji alone counts as one word. With none, it would pass every rule."""
    return set(words(tag)) or {tag}


def may_offer(query: Query, tags: Sequence[str], ids: Ints, supported: Mask) -> Mask:
    """`supported` says, for each tag and each of `SIGNALS`, whether the signal gave the tag.

    Unless the uploader wrote, used or follows a tag:
    - if pictures are all that tie it to the upload, it must pass the starter vocabulary's guard;
    - if just one account uses it, and repeatedly, it is that account's name or catchphrase;
    - if it is rarer still, the words that the uploader did not write must be everyday ones.
    """
    view = query.view
    videos, uploaders = view.usage(ids)
    offered = supported[:, _OF[Basis.UPLOADER]].any(axis=1) | supported[:, _STARTER]
    offered |= view.own_uses(ids) > 0
    pictures_only = np.asarray(supported[:, _OF[Basis.PICTURES]].any(axis=1))
    pictures_only &= ~supported[:, _OF[Basis.LIKENESS]].any(axis=1)
    offered |= (uploaders > 1) & ~pictures_only

    written = {*headline_words(query), *body_words(query)}
    unwritten = {at: _words_or_symbols(tags[at]) - written for at in np.flatnonzero(~offered).tolist()}
    others = list(set(chain.from_iterable(unwritten.values())))
    common = view.common(others)
    everyday = {word for word in others if word in common or is_harmless(word)}
    for at, missing in unwritten.items():
        if not missing and written:
            offered[at] = True
        elif uploaders[at] == 1 and videos[at] > 1:
            offered[at] = is_term(tags[at]) and not could_taunt(tags[at])
        else:
            offered[at] = _fit_for_a_stranger(tags[at]) if pictures_only[at] else missing <= everyday
    allowed: Mask = offered
    return allowed
