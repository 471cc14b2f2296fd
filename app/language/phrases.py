"""The runs of words in a text that could be tags."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.language.forms import frequency, key_of_bases
from app.language.segmenting import Word, segmented, sentences

_WITH_CASES = frozenset({"cs", "fi", "hu", "pl", "ru", "sk", "tr", "uk"})
"""Languages in whose sentences a noun seldom stands as it would in a tag."""
_RARER = 0.3
"""A base form that is this much rarer than the word is a guess, or has another sense."""


class Phrase(NamedTuple):
    spelling: str
    """As the text has it."""
    words: Sequence[Word]
    position: int
    """The number of words before it."""
    clause: int
    """The number of clauses before it."""
    opens: bool
    """Whether it begins its clause."""
    closes: bool

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def is_hashtag(self) -> bool:
        return self.words[0].is_hashtag

    @property
    def dangles(self) -> bool:
        """Whether it begins or ends with a function word."""
        return self.words[0].is_function or self.words[-1].is_function


def phrases(text: str, language: str | None, longest: int, longest_clause: int = 0) -> Iterator[Phrase]:
    """Runs of up to `longest` words inside one clause, and whole clauses of up to `longest_clause`."""
    before = 0
    for clause, words in enumerate(sentences(text, language)):
        size = len(words)
        runs = [
            (start, stop)
            for start in range(size)
            for stop in range(start + 1, min(start + longest, size) + 1)
        ]
        for start, stop in [*runs, (0, size)] if longest < size <= longest_clause else runs:
            spelling = text[words[start].start : words[stop - 1].end]
            yield Phrase(spelling, words[start:stop], before + start, clause, start == 0, stop == size)
        before += size


def as_tag(phrase: Phrase, language: str) -> str:
    """The writer's own spelling; but a lone noun in its base form where the language has cases."""
    word = phrase.words[0]
    is_lone = len(phrase.words) == 1 and not (word.is_hashtag or phrase.opens or word.text.isupper())
    is_inflected = language in _WITH_CASES and is_lone and word.base != word.text.lower()
    if is_inflected and frequency(word.base, language) > max(frequency(word.text, language) - _RARER, 0):
        return word.base.capitalize() if word.text[0].isupper() else word.base
    return " ".join(phrase.spelling.split())


def phrase_key(words: Sequence[Word], language: str | None) -> str:
    """Equal for runs of words that differ only in inflection, accents or spacing."""
    return key_of_bases([word.base for word in words], language)


def label_key(label: str, language: str | None) -> str:
    """The `phrase_key` of a label wherever a text holds it."""
    return phrase_key(segmented(label, language), language)
