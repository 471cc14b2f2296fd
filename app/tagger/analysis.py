"""All that a title and a description say by themselves, whoever uploads them and wherever."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isnan
from typing import NamedTuple

import numpy as np

from app.language.forms import frequency
from app.language.phrases import Phrase, as_tag, phrases
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.tagger.network import tagger_input
from app.tagger.tagger import EncodedText, Tagger
from app.vocabulary.starter import starter_terms
from app.vocabulary.topic_model import TopicText, shipped_topics

_LONGEST_PHRASE, _LONGEST_CLAUSE = 5, 9
_LONGEST_IN_DESCRIPTION = 4
_EVERYDAY = 5.0
"""The Zipf frequency from which a word says nothing of a subject."""


class Marked(NamedTuple):
    """A phrase, with the chance that it is a tag: for any uploader, and for a careful one."""

    phrase: Phrase
    spelling: str
    taken: float
    careful: float
    is_read: bool
    """Whether the chances are the tagger's, and not guessed from how rare the words are."""
    is_respaced: bool = False
    """Whether the text has it with other spaces."""

    @property
    def chance(self) -> float:
        return (self.taken + self.careful) / 2


@dataclass(frozen=True)
class TextAnalysis:
    title: dict[str, Marked]
    """By folded phrase. Of a repeated one, the likeliest counts."""
    description: dict[str, Marked]
    for_topics: TopicText

    @cached_property
    def topics(self) -> dict[str, float]:
        return shipped_topics().chances(self.for_topics)

    @cached_property
    def hashtags(self) -> int:
        return sum(mark.phrase.is_hashtag for mark in (*self.title.values(), *self.description.values()))


def _guessed_chance(phrase: Phrase, language: str) -> float:
    """Where the tagger cannot tell: one or two rare words are a subject, and a hashtag is a tag."""
    if phrase.is_hashtag:
        return 0.3
    if len(phrase.words) > 2 or any(word.is_function or not word.text[-1].isalpha() for word in phrase.words):
        return 0
    commonest = max(frequency(word.text, language) for word in phrase.words)
    return 0.3 * min(max(_EVERYDAY - commonest, 0) / 1.5, 1) / len(phrase.words)


def _marked(
    found: Sequence[Phrase], encoded: EncodedText | None, at: int, language: str
) -> dict[str, Marked]:
    """`at` is where the phrases' text begins in the tagger's input."""
    bounds = np.array([(phrase.start, phrase.end) for phrase in found], int).reshape(-1, 2) + at
    chances = encoded.chances(*bounds.T) if encoded else np.full(bounds.shape, np.nan)
    marks = [
        (phrase, guess := _guessed_chance(phrase, language), guess, False)
        if isnan(taken)
        else (phrase, taken, careful, True)
        for phrase, (taken, careful) in zip(found, chances.tolist(), strict=True)
    ]
    best: dict[str, Marked] = {}
    for phrase, taken, careful, is_read in sorted(marks, key=lambda mark: (not mark[3], -mark[1] - mark[2])):
        spelling = as_tag(phrase, language)
        best.setdefault(fold(spelling), Marked(phrase, spelling, taken, careful, is_read))
    return best


def _vectors(tagger: Tagger, encoded: EncodedText, marks: Sequence[Marked]) -> Floats:
    subject = max(marks, key=lambda mark: mark.careful * (1 if mark.is_read else 0.5))
    return np.vstack([encoded.vector, tagger.vector(subject.spelling)])


@lru_cache(64)
def analyse(title: str, description: str, language: str, tagger: Tagger | None) -> TextAnalysis:
    """Takes cleaned texts. The last results are kept, since most changes to a form leave its text alone."""
    in_title = list(phrases(title, language, _LONGEST_PHRASE, _LONGEST_CLAUSE))
    in_description = list(phrases(description, language, _LONGEST_IN_DESCRIPTION))
    text = tagger_input(title, description)
    encoded = tagger.encode(text) if tagger and (in_title or in_description) else None
    titled = _marked(in_title, encoded, 0, language)
    described = _marked(in_description, encoded, len(text) - len(description), language)

    marks = [*titled.values(), *described.values()]
    mentions = [
        (mention, mark.careful if mark.is_read or not encoded else mark.careful / 4)
        for mark in marks
        for mention in starter_terms().mentions(mark.phrase, language)
    ]
    vectors = _vectors(tagger, encoded, marks) if tagger and encoded else None
    return TextAnalysis(titled, described, TopicText(mentions, vectors))
