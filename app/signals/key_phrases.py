"""Tags that captions, speech and screen text hold."""

import numpy as np

from app.language.key_phrases import KeyPhrase
from app.language.tags import fold
from app.signals.form_text import digest
from app.signals.passages import said_or_shown
from app.signals.query import Query, Scored, once, top_figures
from app.signals.text import uploaders_of

_KNOWN = 0.25
"""What a salient phrase gains at most because it is a tag on this site."""
_HALF_SALIENT, _HALF_KNOWN = 4, 2


@once
def proposed(query: Query) -> dict[str, tuple[KeyPhrase, float]]:
    """The key phrases, with their chances, and the site's tags, however seldom they come up.

    Where the site has one form of a key phrase as a tag, that stands for all.
    """
    if not (found := digest(query)).phrases:
        return {}
    forms = {fold(run.spelling): key for key, one in found.phrases.items() for run in one.runs}
    forms |= {fold(found.phrases[key].spelling): key for key in found.chances}
    tags, uploaders = list(forms), uploaders_of(query.view, list(forms))
    known = {forms[tags[at]]: tags[at] for at in np.argsort(uploaders)[(uploaders == 0).sum() :].tolist()}
    chosen = {key: fold(found.phrases[key].spelling) for key in found.chances} | known
    return {tag: (found.phrases[key], found.chances.get(key, 0)) for key, tag in chosen.items()}


@once
def key_phrases(query: Query) -> Scored:
    if not (found := proposed(query)):
        return Scored()
    tags = list(found)
    rows = [(chance, one.salience, one.count, one.spread, one.rarity) for one, chance in found.values()]
    chances, salience, count, spread, rarity = np.array(rows, float).T
    uploaders = uploaders_of(query.view, tags)
    scores = chances + _KNOWN * salience / (salience + _HALF_SALIENT) * uploaders / (uploaders + _HALF_KNOWN)
    evidence = {"chance": chances, "count": count, "spread": spread, "rarity": rarity}
    return top_figures(tags, scores, lambda tag: said_or_shown(found[tag][0].passage), **evidence)
