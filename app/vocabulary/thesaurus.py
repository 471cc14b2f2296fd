"""Terms with labels in several languages, and the terms that a text mentions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from app.language.forms import frequency
from app.language.phrases import Phrase, label_key, phrase_key
from app.language.tags import fold
from app.vocabulary.wordlist import Term

_BORROWED = 0.5
"""A word that is this much more frequent in a language than in English is that language's own."""


class Mention(NamedTuple):
    key: str
    phrase: Phrase
    is_cue: bool
    """Whether the phrase only points to the term, and is no name for it."""


class Thesaurus:
    """A term's key is its folded tag. Of a repeated term, the first counts."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms: dict[str, Term] = {}
        for term in terms:
            self.terms.setdefault(fold(term.tag), term)
        self.languages = {language for term in self.terms.values() for language in term.labels}
        self._labels: dict[str, dict[str, str]] = {}
        self._indexes: dict[str, dict[str, list[tuple[str, bool]]]] = {}

    def label(self, key: str, language: str) -> str | None:
        labels = self.terms[key].labels.get(language)
        return labels[0] if labels else None

    def folded_labels(self, language: str) -> dict[str, str]:
        """Each label and synonym, with the key of the first term that has it."""
        if language not in self._labels:
            terms = reversed(self.terms.items())
            self._labels[language] = {
                fold(label): key for key, term in terms for label in term.labels.get(language, ())
            }
        return self._labels[language]

    def named(self, tag: str, language: str) -> list[str]:
        """The keys of the terms that have this tag, in any of its forms, as a label or a synonym."""
        return [key for key, is_cue in self._index(language).get(label_key(tag, language), ()) if not is_cue]

    def mentions(self, phrase: Phrase, language: str) -> list[Mention]:
        """In the text's language, or in English: names and jargon are often not translated."""
        found = self._index(language).get(key := phrase_key(phrase.words, language), [])
        if not found and key in self._index("en") and _is_borrowed(phrase, language):
            found = self._index("en")[key]
        if not found or all(word.is_function for word in phrase.words):
            return []
        return [Mention(term, phrase, is_cue) for term, is_cue in found]

    def with_keys(self, phrases: Iterable[str], language: str) -> list[tuple[str, str]]:
        """Those of these `phrase_key`s that name a term, each with the term's key."""
        index = self._index(language)
        return [
            (phrase, key)
            for phrase in filter(index.__contains__, phrases)
            for key, is_cue in index[phrase]
            if not is_cue
        ]

    def _index(self, language: str) -> dict[str, list[tuple[str, bool]]]:
        if language not in self._indexes:
            index = defaultdict(list)
            for key, term in self.terms.items():
                for is_cue, texts in ((False, term.labels), (True, term.cues)):
                    for phrase in {label_key(text, language) for text in texts.get(language, ())}:
                        index[phrase].append((key, is_cue))
            self._indexes[language] = dict(index)
        return self._indexes[language]


def _is_borrowed(phrase: Phrase, language: str) -> bool:
    return all(
        frequency(word.text, language) < frequency(word.text, "en") + _BORROWED for word in phrase.words
    )
