"""The operator's terms, ready to be matched against text by meaning and by base form."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from app.encoders.minilm import TextEncoder
from app.language.tags import distinct
from app.runtime.arrays import Floats, Ints
from app.vocabulary.evidence import best
from app.vocabulary.thesaurus import Thesaurus
from app.vocabulary.wordlist import Term

_EMBEDDED_AT_ONCE = 2_000
"""Terms that get a vector on the spot, in about three seconds. Further ones wait for a worker."""
_SEARCHED_WHOLE = 4_000
_AXES, _SHORTLIST = 48, 1_000


def meaning_of(term: Term) -> str:
    """The words that the text encoder is given."""
    names = [term.tag, term.looks, *(name for names in term.labels.values() for name in names[:2])]
    return ", ".join(list(distinct(names).values())[:3])


class OwnTerms:
    def __init__(
        self,
        terms: Sequence[Term] = (),
        closed: bool = False,
        vectors: Mapping[str, Floats] | None = None,
        encoder: TextEncoder | None = None,
    ) -> None:
        """`vectors` holds those that are stored, by `meaning_of`."""
        self.thesaurus, self.closed = Thesaurus(terms), closed and bool(terms)
        self.keys = list(self.thesaurus.terms)
        self.row_of = {key: row for row, key in enumerate(self.keys)}
        self._stored, self._encoder = vectors or {}, encoder
        self._languages = Counter(language for term in terms for language in term.labels)

    def language_for(self, text_language: str) -> str:
        """The text's if the terms have names in it, and else the one in which all have."""
        return text_language if text_language in self._languages else self._languages.most_common(1)[0][0]

    @property
    def main_language(self) -> str:
        return self.language_for("")

    @cached_property
    def vectors(self) -> Floats | None:
        """A row for each term, of zeros until it has one."""
        if self._encoder is None or not self.keys:
            return None
        texts = [meaning_of(term) for term in self.thesaurus.terms.values()]
        missing = [text for text in texts if text not in self._stored][:_EMBEDDED_AT_ONCE]
        known = {**self._stored, **dict(zip(missing, self._encoder.embed(missing), strict=True))}
        blank = np.zeros_like(next(iter(known.values())))
        return np.array([known.get(text, blank) for text in texts], np.float32)

    @cached_property
    def _reduced(self) -> tuple[Floats, Floats] | None:
        """The terms' principal axes, and each term along them."""
        if self.vectors is None or len(self.vectors) <= _SEARCHED_WHOLE:
            return None
        sample = self.vectors[:: len(self.vectors) // _SEARCHED_WHOLE]
        axes = np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:])
        return axes, self.vectors @ axes

    def near(self, vector: Floats) -> Ints:
        """The rows that may be closest to a vector: all of a short list, and a shortlist of a long one."""
        if self._reduced is None:
            return np.arange(len(self.keys))
        axes, reduced = self._reduced
        return best(reduced @ (vector.astype(np.float32) @ axes), _SHORTLIST)

    def prepare(self) -> None:
        """Do now what the first request would wait for."""
        if self.keys:
            self._reduced  # noqa: B018
            self.thesaurus.with_keys((), self.main_language)
