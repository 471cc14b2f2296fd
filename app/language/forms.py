"""The base forms of words and tags, and how common a word is."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex
from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamDictionaryFactory

from app.language.scripts import language_of
from app.language.tags import fold, unaccented
from app.language.word_lists import listed_frequency

_DICTIONARIES = StreamDictionaryFactory(cache_max_size=16)
_LOOKUP = DictionaryLookupStrategy(_DICTIONARIES)
_RULES = DefaultStrategy(dictionary_factory=_DICTIONARIES)
_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_LONGEST_WORD = 40
_PLURAL_IN_S = frozenset({"ca", "de", "en", "es", "fr", "nl", "pt"})
_PLURAL = regex.compile(r"(?<=\p{L}{3}[^isu])s$")
_INFINITIVES = {
    "es": ("ar", "er", "ir"),
    "pt": ("ar", "er", "ir"),
    "fr": ("er", "ir", "re"),
    "it": ("are", "ere", "ire"),
}
"""In these languages many nouns look like a form of a verb, and tags are mostly nouns."""
_ENGLISH_PLURAL = regex.compile(r"(?:s|men|children|mice|geese|feet|teeth|ae|i)$")
_ENGLISH_IN_VES = regex.compile(r"(?<=^(?:lea|shel|cal|hal))ves$")
_TURKISH_VERBAL_NOUN = regex.compile(r"(\p{L}{3,}m[ae])(?:(?:s[ıi]|l[ae]r)\p{L}*)?")
_KEY_WORD = regex.compile(r"(?:^\.)?(?:[\p{L}\p{M}\p{N}\p{So}]|(?<=\d)[.,](?=\d))+(?:[+#]+(?!\w))?")
_APOSTROPHE = regex.compile("['’ʼ]")
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae"})


def folded_word(word: str) -> str:
    """As word lists spell it."""
    if word.isascii():
        return word.lower()
    return fold(word).replace("’", "'").replace("\u0e4d\u0e32", "\u0e33")


@lru_cache(50_000)
def base_form(folded: str, language: str) -> str:
    """The folded dictionary form of a folded word, which is in this language's script."""
    dictionary = _DICTIONARY_NAMES.get(language, language)
    if dictionary not in SUPPORTED_LANGUAGES or not 2 < len(folded) <= _LONGEST_WORD or folded.isdigit():
        return folded
    base = _lemma(folded, dictionary)
    return base if base == folded else _lemma(base, dictionary)  # a lemma may itself be listed as a form


def _lemma(word: str, dictionary: str) -> str:
    if dictionary == "en":
        if not _ENGLISH_PLURAL.search(word):  # boxing is no box, training no train, and a saw does not see
            return word
        word = _ENGLISH_IN_VES.sub("f", word)
    if dictionary == "tr" and (noun := _TURKISH_VERBAL_NOUN.fullmatch(word)):  # budama is no form of Buda
        return noun[1]
    lemma = _listed_lemma(word, dictionary)
    if lemma and _is_conjugated(word, lemma, dictionary):  # a casa is no form of casar, nor été of être
        return _PLURAL.sub("", word)
    if lemma is None and dictionary in _PLURAL_IN_S and _PLURAL.search(word):
        return word[:-1]
    if lemma is None and dictionary != "en":
        lemma = _RULES.get_lemma(word.capitalize() if dictionary == "de" else word, dictionary)
    return folded_word(lemma) if lemma and not _is_conjugated(word, lemma, dictionary) else word


def _is_conjugated(word: str, lemma: str, dictionary: str) -> bool:
    is_plural = word.startswith(lemma) or word == f"{lemma[:-1]}i"
    return lemma.endswith(_INFINITIVES.get(dictionary, ())) and not is_plural


def _listed_lemma(word: str, dictionary: str) -> str | None:
    if dictionary == "de":  # as a noun if it can be one, and with the ß that folding took
        noun = word.capitalize()
        return _LOOKUP.get_lemma(noun, "de") or _LOOKUP.get_lemma(noun.replace("ss", "ß"), "de")
    return _LOOKUP.get_lemma(word, dictionary)


@lru_cache(50_000)
def base_key(tag: str, language: str | None) -> str:
    """Equal for a tag's plural, inflection, accents, spacing and hyphenation. It is not for showing."""
    folded = folded_word(fold(tag))
    words = _KEY_WORD.findall(_APOSTROPHE.sub("", folded))
    if len(words) > 1 and _is_word(joined := "".join(words), language):
        words = [joined]
    return key_of_bases(
        [base_form(word, language_of(word, language)) for word in words] or [folded], language
    )


def key_of_bases(bases: Iterable[str], language: str | None) -> str:
    """The key of words that are in their base forms."""
    key = "".join(bases).replace("-", "")
    if language == "vi":  # its marks tell most words apart: dưa is a melon, dừa a coconut
        return key
    return unicodedata.normalize("NFC", unaccented(key)).translate(_STROKES)


def _is_word(word: str, language: str | None) -> bool:
    language = language_of(word, language)
    dictionary = _DICTIONARY_NAMES.get(language, language)
    return dictionary in SUPPORTED_LANGUAGES and _listed_lemma(word, dictionary) is not None


@lru_cache(50_000)
def frequency(word: str, language: str | None) -> float:
    """The Zipf frequency: 3 is once in a million words, 6 once in a thousand, and 0 is not listed."""
    return listed_frequency(folded_word(word), language_of(word, language))
