"""The operator's terms that the upload is about: by meaning, by base form, and in the pictures."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from app.language.phrase_counts import phrase_counts
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.signals.form_text import analysis, description_text, headline, text_language
from app.signals.neighbours import seen_at
from app.signals.passages import passages
from app.signals.query import Query, Scored, once, top_figures
from app.signals.reasons import Reason
from app.vocabulary.evidence import best
from app.vocabulary.topic_model import shipped_topics

MENTION = 0.07
"""The cosine that a term gains with each factor of e in its mentions."""
_IN_TITLE = 3
"""How many mentions one in the title is worth."""
_ORDINARY = 0.5
"""The share of its cosine to an ordinary text that a term loses, since some are close to everything."""
_UNKNOWN_MEANING, _LEAST_IN_TITLE = 0.25, 0.35
_MOST_UNRELATED = 0.2
_RIVALRY = 0.3
"""The share of its distance behind the best term that a term loses."""
_EVEN, _SPREAD, _MOST = 0.33, 0.09, 0.85
_LEAST_CHANCE = 0.03
_BY_MEANING = 100
_INHERITED = 0.5
_SEEN, _SEEN_BESIDE_TEXT = 0.8, 0.5
_UNRELATED, _SAME = 0.4, 0.7
"""Cosines between a starter term that the pictures show and one of the operator's."""


class Mentions(NamedTuple):
    """By `phrase_key`."""

    title: Counter[str]
    description: Counter[str]
    passages: Counter[str]

    def count(self, key: str) -> int:
        return _IN_TITLE * self.title[key] + self.description[key] + self.passages[key]


@once
def long_text(query: Query) -> str:
    return "\n".join(passage.text for passage in passages(query))


def mentions(query: Query, language: str) -> Mentions:
    written = (phrase_counts(text, language) for text in (headline(query), description_text(query)))
    return Mentions(*written, phrase_counts(long_text(query), language, 3))  # type: ignore[call-arg]


@once
def meaning(query: Query) -> Floats | None:
    """Its product with a term's vector says how much the text is about the term."""
    if (vectors := analysis(query).for_topics.vectors) is None:
        return None
    direction: Floats = (vectors[0] - _ORDINARY * shipped_topics().centre).astype(np.float32)
    return direction


def _in_text(query: Query) -> dict[str, tuple[float, Reason]]:
    own, direction = query.text.own_terms, meaning(query)
    language = own.language_for(text_language(query))
    found, counts, in_title = mentions(query, language), Counter[str](), set()
    for one in {language, own.main_language}:
        for phrase, key in own.thesaurus.with_keys(chain(*found), one):
            counts[key] = max(counts[key], found.count(phrase))
            in_title |= {key} if phrase in found.title else set()
    rows = np.array([own.row_of[key] for key in counts], int)
    if direction is not None and own.vectors is not None:
        near = own.near(direction)
        cosines = (own.vectors if len(near) == len(own.keys) else own.vectors[near]) @ direction
        rows = np.union1d(rows, near[best(cosines, _BY_MEANING)])
        # A short text is fairly close to every short term of its language.
        unrelated = np.quantile(own.vectors[:: len(own.keys) // 200 + 1] @ direction, 0.3)
        has_vector = own.vectors[rows].any(axis=1)
        scores = (own.vectors[rows] @ direction - np.clip(unrelated, 0, _MOST_UNRELATED)) * has_vector
    else:
        scores = np.zeros(len(rows := np.sort(rows)))
    keys = [own.keys[row] for row in rows]
    times = np.array([counts[key] for key in keys])
    scores = np.where((scores == 0) & (times > 0), _UNKNOWN_MEANING, scores) + MENTION * np.log1p(times)
    scores -= _RIVALRY * (scores.max(initial=0) - scores)
    scores = np.maximum(scores, [_LEAST_IN_TITLE if key in in_title else -1 for key in keys])
    chances = _MOST * expit((scores - _EVEN) / _SPREAD)
    return {
        key: (chance, Reason("term-named" if counts[key] else "term-meant"))
        for key, chance in zip(keys, chances.tolist(), strict=True)
    }


def _in_pictures(query: Query) -> dict[str, tuple[float, Reason]]:
    """Until the picture model has read the terms, the starter terms that it sees speak for them."""
    own, tagger, shown = query.text.own_terms, query.text.tagger, query.visual.terms
    found = [(fold(seen.tag), seen.strength, seen) for seen in shown if fold(seen.tag) in own.row_of]
    if not found and tagger and own.vectors is not None:
        for seen in shown[:5]:
            near = own.near(vector := tagger.vector(seen.tag))
            cosines = own.vectors[near] @ vector
            fit = np.clip((cosines.max() - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)
            found.append((own.keys[near[cosines.argmax()]], float(fit) * seen.strength, seen))
    return {
        key: (strength, seen_at(query, Reason("picture"), seen.keyframe))
        for key, strength, seen in sorted(found, key=lambda one: one[1])
    }


@once
def subjects(query: Query) -> Scored:
    own = query.text.own_terms
    if not own.keys:
        return Scored()
    found = _in_text(query)
    weight = _SEEN_BESIDE_TEXT if max((one for one, _ in found.values()), default=0) > 0.5 else _SEEN
    for key, (strength, reason) in _in_pictures(query).items():
        read, its_reason = found.get(key, (0, reason))
        found[key] = (
            1 - (1 - read) * (1 - weight * strength),
            its_reason if read > weight * strength else reason,
        )
    for _ in range(2):  # up two levels
        for key, (chance, _) in list(found.items()):
            for broader in (term := own.thesaurus.terms[key]).broader:
                if broader in own.row_of and _INHERITED * chance > found.get(broader, (0,))[0]:
                    found[broader] = _INHERITED * chance, Reason("broader-than", {"tag": term.tag})
    tags = [key for key, (chance, _) in found.items() if chance >= _LEAST_CHANCE]
    videos = query.view.usage(ids := query.view.lexicon.ids(tags))[0]
    return top_figures(
        tags,
        np.array([found[tag][0] for tag in tags]),
        lambda tag: found[tag][1],
        uses=np.maximum(videos, query.view.own_uses(ids)),
    )
