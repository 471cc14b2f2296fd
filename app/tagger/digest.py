"""What a long text is about, at the cost of one description: its key phrases, and their meaning.

The constants were chosen by reading results on the train files of talks and podcasts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

import numpy as np

from app.encoders.base import unit_rows
from app.language.key_phrases import KeyPhrase, key_phrases, most_salient
from app.language.passages import Passage
from app.runtime.arrays import Floats
from app.tagger.tagger import Tagger
from app.vocabulary.starter import starter_terms
from app.vocabulary.thesaurus import Mention

_MOST_PHRASES = 20
_BEST_CHANCE = 0.5
_LEAST_FOR_TOPICS = 0.25
"""Of the best phrase's chance. In an hour of talk, a word that points to some topic turns up by chance."""
_UNREAD = 0.03
"""Stands in for the tagger's chance, where it has none."""
_SEPARATOR = ", "


@dataclass(frozen=True)
class Digest:
    language: str
    phrases: Mapping[str, KeyPhrase] = field(default_factory=dict)
    """All of them, by `phrase_key`."""
    chances: Mapping[str, float] = field(default_factory=dict)
    """Of the best, by the same key and best first: the chance that each is a tag."""
    text: str = ""
    """The best, as a list."""
    mentions: Sequence[tuple[Mention, float]] = ()
    """The starter terms among them, with their phrases' chances."""
    vectors: Floats | None = None
    """What the text means, and what the best phrase means."""

    @property
    def vector(self) -> Floats | None:
        return None if self.vectors is None else self.vectors[0]


def _is_credible(found: KeyPhrase, language: str) -> bool:
    return found.is_certain or any(not one.is_cue for one in starter_terms().mentions(found.phrase, language))


def _prose(passages: Sequence[Passage], best: Sequence[KeyPhrase]) -> str:
    """The two passages that hold most of the key phrases. Sentences tell what a list leaves open."""
    richest = sorted(passages, key=lambda one: -sum(key.salience for key in best if key.spelling in one.text))
    return " ".join(passage.text for passage in richest[:2])


def _fit(tagger: Tagger, spellings: Sequence[str], prose: str) -> tuple[Floats, Floats]:
    """From 0 to 1, how well each phrase would do as a tag for the whole text. And the text's meaning."""
    encoded = tagger.encode(_SEPARATOR.join(spellings))
    starts = np.array([0, *accumulate(len(one) + len(_SEPARATOR) for one in spellings)])
    looks_like_tag = encoded.chances(starts[:-1], starts[1:] - len(_SEPARATOR)).mean(axis=1)
    vectors = tagger.encoder.embed([prose, *spellings])
    meaning = unit_rows(vectors[:1] + encoded.vector)[0]
    fit = np.sqrt(np.nan_to_num(looks_like_tag, nan=_UNREAD) + 0.01) * (vectors[1:] @ meaning).clip(0.05)
    return fit / fit.max(), meaning


@lru_cache(16)
def digest_of(passages: tuple[Passage, ...], language: str, tagger: Tagger | None) -> Digest:
    """The last results are kept, since most changes to a form leave its passages alone."""
    phrases = key_phrases(passages, language)
    salience = most_salient(phrases, lambda found: _is_credible(found, language), _MOST_PHRASES)
    if not salience:
        return Digest(language, phrases)
    spellings = [phrases[key].spelling for key in salience]
    prose = _prose(passages, [phrases[key] for key in salience])
    fit, vector = _fit(tagger, spellings, prose) if tagger else (np.ones(len(spellings)), None)
    scores = np.array(list(salience.values()))
    scores = _BEST_CHANCE * np.sqrt(fit) * scores / (scores.max() + 2)
    chances = dict(sorted(zip(salience, scores.tolist(), strict=True), key=lambda pair: -pair[1]))
    mentions = [
        (mention, chance)
        for key, chance in chances.items()
        for mention in starter_terms().mentions(phrases[key].phrase, language)
        if chance >= _LEAST_FOR_TOPICS * scores.max()
    ]
    best = phrases[next(iter(chances))].spelling
    vectors = np.vstack([vector, tagger.vector(best)]) if tagger and vector is not None else None
    return Digest(language, phrases, chances, _SEPARATOR.join(spellings), mentions, vectors)
