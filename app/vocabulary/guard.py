"""Which tags may be put on a stranger's video when only its pictures support them.

No list of names or insults is ever complete, so a tag must be made of known harmless phrases.
A term of several words counts only as a whole: "tom and jerry" does not let "tom cruise" in.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from app.language.tags import fold, unaccented
from app.vocabulary.abuse import GUARD_LISTS, is_abusive
from app.vocabulary.phrase_list import PhraseList
from app.vocabulary.wordlist import STARTER_LISTS, read_lines, read_terms

Phrase: TypeAlias = tuple[str, ...]

_LONGEST_TAG = 8  # words; a longer one is a sentence, whose sense its words do not settle
_NUMBER = re.compile(r"[0-9]{1,4}(s|st|nd|rd|th|p|fps)?")
_SEPARATORS = re.compile(r"[ \-:,.!?]+")
_APOSTROPHES = str.maketrans("", "", "'’")


class _Lists(NamedTuple):
    terms: frozenset[str]
    allowed: frozenset[Phrase]
    denied: PhraseList
    given_names: frozenset[Phrase]
    taunts: PhraseList
    animals: frozenset[Phrase]


def is_term(tag: str) -> bool:
    """Whether a folded tag is exactly a starter term."""
    return tag in _lists().terms


@lru_cache(maxsize=1 << 16)
def is_harmless(tag: str) -> bool:
    """Whether a folded tag is known to name nobody, insult nobody and guess nothing sensitive."""
    words = _words(tag)
    return 0 < len(words) <= _LONGEST_TAG and not is_denied(tag) and _made_of_allowed(words)


@lru_cache(maxsize=1 << 16)
def is_denied(tag: str) -> bool:
    """Whether a folded tag is abusive, or holds a phrase that is known to be a name or sensitive."""
    return is_abusive(tag) or _lists().denied.is_in(tag.translate(_APOSTROPHES))


@lru_cache(maxsize=1 << 16)
def is_animal(tag: str) -> bool:
    """Whether a tag is one of the starter terms on animals."""
    return _words(fold(tag)) in _lists().animals


@lru_cache(maxsize=1 << 16)
def could_taunt(tag: str) -> bool:
    """Whether a tag would insult a person it was put on by mistake, as "pig" would."""
    return _lists().taunts.is_in(fold(tag))


def _made_of_allowed(words: Phrase) -> bool:
    lists = _lists()
    for length in range(len(words), 0, -1):
        head, rest = words[:length], words[length:]
        known = head in lists.allowed or (length == 1 and _NUMBER.fullmatch(head[0]))
        if known and (not rest or (head not in lists.given_names and _made_of_allowed(rest))):
            return True
    return False


def _words(tag: str) -> Phrase:
    return tuple(filter(None, _SEPARATORS.split(unaccented(tag).translate(_APOSTROPHES))))


def _inflected(lines: list[str]) -> Iterator[Phrase]:
    """Each phrase, with its plural and -ing forms. Not -er or -y, which make surnames and slurs."""
    for line in lines:
        *first, last = _words(fold(line))
        forms = [last]
        if len(last) > 2:
            forms += [last + "s", re.sub("e$", "", last) + "ing", re.sub("y$", "ies", last)]
            forms += [re.sub("(s|x|ch|sh|o)$", r"\1es", last)]
        yield from ((*first, form) for form in forms)


@cache
def _lists() -> _Lists:
    terms = [fold(term.tag) for term in read_terms(STARTER_LISTS)]
    on_animals = read_terms(path for path in STARTER_LISTS if path.stem == "animals")
    animals = ["animal", "pet", *(term.tag for term in on_animals)]
    return _Lists(
        terms=frozenset(terms),
        allowed=frozenset(_inflected(terms + read_lines(GUARD_LISTS / "ordinary.txt"))),
        denied=PhraseList(map(" ".join, _inflected(read_lines(GUARD_LISTS / "denied.txt")))),
        given_names=frozenset(map(_words, read_lines(GUARD_LISTS / "given_names.txt"))),
        taunts=PhraseList(map(" ".join, _inflected(read_lines(GUARD_LISTS / "taunts.txt")))),
        animals=frozenset(form for form in _inflected(animals) if not form[-1].endswith("ing")),
    )
