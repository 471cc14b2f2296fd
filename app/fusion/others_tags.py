"""May this tag reach this user? The rules that keep other people's words out of an uploader's mouth.

They count uploaders, never videos. `may_reach` holds for every method, for autocomplete and for
categories. `may_offer` and `may_complete` add what the ranker and autocomplete ask of a rare tag.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import regex

from app.corpus.view import COMMON
from app.language.tags import fold
from app.language.text import words
from app.runtime.arrays import Floats, Ints, Mask
from app.signals.form_text import body, headline, term_language, written_words
from app.signals.history import recent
from app.signals.pictures import seen_terms
from app.signals.query import Query, once
from app.signals.registry import KINDS, SIGNALS, SignalKind
from app.vocabulary.abuse import is_abusive
from app.vocabulary.guard import could_taunt, is_animal, is_denied, is_harmless, is_term
from app.vocabulary.starter import starter_terms

_OF = {kind: np.flatnonzero(kind == KINDS) for kind in SignalKind}
_STARTER, _FOLLOWED = map(list(SIGNALS).index, ("vocabulary", "channel"))
_OWN = np.setdiff1d(
    np.concatenate([_OF[SignalKind.UPLOADER], _OF[SignalKind.TEXT], _OF[SignalKind.TERMS]]), _FOLLOWED
)
_ANIMAL_SCORE = 0.3
"""What a picture signal must give an animal that the vocabulary does not see."""
_DESCRIPTION_CHARACTERS = 5_000
_EMOJI = regex.compile(r"\p{So}")


@once
def _own_text(query: Query) -> tuple[str, set[str]]:
    """The form and the uploader's recent tags, folded, and their words."""
    form = query.form
    parts = headline(query), body(query), form.description[:_DESCRIPTION_CHARACTERS], *form.tags
    text = "\n".join([*map(fold, parts), *recent(query).tags])
    return text, set(words(text))


@once
def _seen(query: Query) -> set[str]:
    """The vocabulary is the operator's, so what it sees is nobody else's word."""
    return {fold(seen.tag) for seen in seen_terms(query)}


def _words_or_symbols(tag: str) -> set[str]:
    """An emoji counts as a word, and so does a tag of punctuation: with none, it would pass every rule."""
    return {*words(tag), *(() if tag.isascii() else _EMOJI.findall(tag))} or {tag}


def _in_english(query: Query, tag: str) -> str:
    """The starter term whose label a tag is, since the guard's lists are English. Else the tag."""
    return starter_terms().folded_labels(term_language(query)).get(tag, tag)


def may_reach(query: Query, tag: str) -> bool:
    """An abusive tag reaches only who wrote or used it. One that could hurt, also once it is common."""
    english = _in_english(query, tag)
    is_doubtful = is_denied(tag) or could_taunt(tag) or could_taunt(english)
    if not is_doubtful or tag in _seen(query) or tag in query.text.own_terms.row_of:
        return True
    view = query.view
    if view.own_uses(view.lexicon.ids([tag]))[0]:
        return True
    text, own_words = _own_text(query)
    in_own_words = own_words.issuperset(words(tag))
    return in_own_words and tag in text if is_abusive(tag) else in_own_words or bool(view.common([tag]))


def _are_everyday(query: Query, tags: Sequence[str]) -> list[bool]:
    """For tags of too few uploaders to trust: whether each adds one everyday word, or is a starter term.

    Several innocent words can make a sentence that is not: "kids for sale".
    """
    unwritten = [_words_or_symbols(tag) - written_words(query) for tag in tags]
    others = list(set(chain.from_iterable(unwritten)))
    common = query.view.common(others)
    everyday = {word for word in others if (word in common or is_harmless(word)) and not is_animal(word)}
    return [
        (missing <= everyday and len(missing) < 2)
        or (is_term(english := _in_english(query, tag)) and not is_animal(english))
        for tag, missing in zip(tags, unwritten, strict=True)
    ]


def may_complete(query: Query, tags: Sequence[str]) -> list[str]:
    """Those of these tags of other people that autocomplete may show. The title is what was typed."""
    common = query.view.common(tags)
    everyday = zip(tags, _are_everyday(query, tags), strict=True)
    return [tag for tag, is_everyday in everyday if (is_everyday or tag in common) and may_reach(query, tag)]


def may_offer(query: Query, tags: Sequence[str], ids: Ints, supported: Mask, scores: Floats) -> Mask:
    """For each tag and each of `SIGNALS`: whether the signal gave the tag, and its score.

    Unless the uploader wrote, used or follows a tag, or the vocabulary sees it:
    - it must hold no taunt that the uploader did not write;
    - if pictures are all that tie it to the upload, it must pass the starter vocabulary's guard;
    - if just one account uses it, and repeatedly, it is that account's name or catchphrase;
    - if it is not common, it must be a starter term, or add just one everyday word to the uploader's.
    """
    view, written = query.view, written_words(query)
    videos, uploaders = (counts.tolist() for counts in view.usage(ids))
    offered: Mask = supported[:, _OWN].any(axis=1) | supported[:, _STARTER] | (view.own_uses(ids) > 0)
    followed = supported[:, _FOLLOWED].tolist()
    pictures_only = np.asarray(supported[:, _OF[SignalKind.PICTURES]].any(axis=1))
    pictures_only &= ~supported[:, _OF[SignalKind.LIKENESS]].any(axis=1)
    animals_fit = scores[:, _OF[SignalKind.PICTURES]].max(axis=1) >= _ANIMAL_SCORE
    animals_fit |= any(is_animal(seen.tag) for seen in query.visual.terms)

    rare = []
    for at in np.flatnonzero(~offered).tolist():
        if not may_reach(query, tag := tags[at]):
            continue
        english = _in_english(query, tag)
        is_catchphrase = uploaders[at] == 1 and videos[at] > 1 and not is_term(english)
        if followed[at] or not (missing := _words_or_symbols(tag) - written):
            offered[at] = True
        elif is_catchphrase or any(map(could_taunt, [*missing, *{english} - {tag}])):
            continue
        elif pictures_only[at]:
            offered[at] = is_harmless(english) and (animals_fit[at] or not is_animal(english))
        elif uploaders[at] >= COMMON:
            offered[at] = True
        else:
            rare.append(at)
    offered[rare] = _are_everyday(query, [tags[at] for at in rare])
    return offered
