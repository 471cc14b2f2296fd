"""Finds tags that are likely to be one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from app.language.forms import base_key
from app.language.tags import fold
from app.vocabulary.own_terms import OwnTerms
from app.vocabulary.starter import starter_terms

_SHARED_LANGUAGES = 9
"""Of 14. With fewer come pairs such as `home` and `house`, or `bicycle` and `cycling`."""


@cache
def _same_starter_terms() -> DisjointSet:
    """Two terms are one, like `bike` and `bicycle`, if most languages have one word for both."""
    terms, holders = starter_terms().terms, defaultdict(set)
    for key, term in terms.items():
        for language, labels in term.labels.items():
            for label in labels:
                holders[language, fold(label)].add(key)
    alike = {
        (pair, language) for (language, _), keys in holders.items() for pair in combinations(sorted(keys), 2)
    }
    same = DisjointSet(terms)
    for pair, languages in Counter(pair for pair, _ in alike).items():
        if languages >= _SHARED_LANGUAGES:
            same.merge(*pair)
    return same


def _keys(tag: str, language: str, own_terms: OwnTerms) -> Iterator[tuple[str, str]]:
    """The operator's terms overrule the starter's. A name of several terms would join their synonyms."""
    yield "form", base_key(tag, language)
    own = set(own_terms.thesaurus.named(tag, own_terms.language_for(language)) if own_terms.keys else ())
    terms = own or {_same_starter_terms()[key] for key in starter_terms().named(tag, language)}
    if len(terms) == 1:
        yield "own term" if own else "starter term", terms.pop()


def duplicates(tags: Sequence[str], language: str, own_terms: OwnTerms) -> list[list[str]]:
    """Groups of folded tags that share a base form, or name one term.

    A group keeps the order of `tags`, and the groups come in the order of their second tags.
    """
    sets, first_with = DisjointSet(tags), dict[tuple[str, str], str]()
    for tag in tags:
        for key in _keys(tag, language, own_terms):
            sets.merge(first_with.setdefault(key, tag), tag)
    groups: dict[str, list[str]] = {}
    found = []
    for tag in tags:
        (group := groups.setdefault(sets[tag], [])).append(tag)
        if len(group) == 2:
            found.append(group)
    return found
