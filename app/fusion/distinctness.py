"""Keeps a tag's fragments, plurals and respellings from standing beside it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from app.language.forms import base_key
from app.language.phrases import phrase_key
from app.language.segmenting import segmented
from app.language.text import is_spaceless
from app.signals.form_text import text_language
from app.signals.query import Query
from app.vocabulary.starter import starter_terms

_LATEST_UPLOADS = 3
_TAGS_OF_EACH = 30


class _Shape(NamedTuple):
    key: str
    words: frozenset[str]
    """The base forms of those that are no function words."""
    terms: frozenset[str]

    def is_respelling(self, other: "_Shape") -> bool:
        return self.key == other.key or self.words == other.words

    def holds(self, other: "_Shape") -> bool:
        return other.words < self.words or (is_spaceless(other.key) and other.key in self.key)


@lru_cache(50_000)
def _shape(tag: str, language: str) -> _Shape:
    words = [word for word in segmented(tag, language) if not word.is_function]
    bases = frozenset(phrase_key([word], language) for word in words) or frozenset([tag])
    return _Shape(base_key(tag, language), bases, frozenset(starter_terms().named(tag, language)))


def _are_alike(one: _Shape, other: _Shape) -> bool:
    are_synonyms = not one.terms.isdisjoint(other.terms)
    return are_synonyms or one.is_respelling(other) or one.holds(other) or other.holds(one)


@lru_cache(10_000)
def _has_alike_tags(tags: tuple[str, ...], language: str) -> bool:
    return any(_are_alike(*pair) for pair in combinations([_shape(tag, language) for tag in tags], 2))


def _tags_that_way(query: Query) -> bool:
    """Whether one of the uploader's latest videos has a tag beside its like."""
    view = query.view
    at, used = view.tags_of(latest := view.own[:_LATEST_UPLOADS])
    lists = (view.lexicon.names(used[at == video][:_TAGS_OF_EACH]) for video in range(len(latest)))
    return any(_has_alike_tags(tuple(tags), text_language(query)) for tags in lists)


class DistinctTags:
    """A list that takes a folded tag only if it is unlike those that it has, the chosen ones among them.

    One part of a phrase, or one synonym, may stand beside it if several uploaders use that as a tag.
    """

    def __init__(self, query: Query, listed: Iterable[str], told_apart: frozenset[str]) -> None:
        self._told_apart = told_apart
        self._view = query.view
        self._paired: set[str] = set()
        self._language = text_language(query)
        self._takes_all = _tags_that_way(query)
        self._shapes = {tag: _shape(tag, self._language) for tag in listed}

    def add(self, tag: str) -> bool:
        if self._takes_all:
            return True
        shape = _shape(tag, self._language)
        alike = [
            listed
            for listed, other in self._shapes.items()
            if shape.is_respelling(other)
            or (_are_alike(shape, other) and not self._told_apart.issuperset([tag, listed]))
        ]
        if alike:
            other = self._shapes[listed := alike[0]]
            is_free = len(alike) == 1 and listed not in self._paired and not shape.is_respelling(other)
            if not (is_free and self._view.common([listed if shape.holds(other) else tag])):
                return False
            self._paired |= {tag, listed}
        self._shapes[tag] = shape
        return True
