"""Numbers for tags and for their spellings."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np

from app.corpus.columns import Column, Ragged
from app.corpus.merges import Merges
from app.corpus.prefixes import Prefixes
from app.language.tags import fold
from app.language.text import hashes, word_hashes
from app.runtime.arrays import Ints

UNKNOWN = 0
"""The id of every text that no video has as a tag."""


class Lexicon:
    """Every spelling has an id, and a tag's id is that of its folded spelling."""

    def __init__(self) -> None:
        self.texts = [""]
        self.merges = Merges()
        self.prefixes = Prefixes(self.texts)
        self._ids = {"": UNKNOWN}
        self._tag_of = array("I", [UNKNOWN])
        self._next_spelling = array("I", [UNKNOWN])
        self._hashes = Column(np.uint32)
        self._words = Ragged()
        self._describe(UNKNOWN)

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, spellings: Iterable[str]) -> Ints:
        first = len(self.texts)
        ids = np.fromiter((self._ids.get(text) or self._add_new(text) for text in spellings), np.int64)
        if len(self.texts) > first:
            self._describe(first)
        return ids

    def _add_new(self, spelling: str) -> int:
        folded = fold(spelling)
        tag = self._ids.get(folded) or self._append(folded)
        if folded == spelling:
            return tag
        added = self._append(spelling)
        self._tag_of[added] = tag
        self._next_spelling[added], self._next_spelling[tag] = self._next_spelling[tag], added
        return added

    def _append(self, text: str) -> int:
        added = self._ids[text] = len(self.texts)
        self.texts.append(text)
        self._tag_of.append(added)
        self._next_spelling.append(UNKNOWN)
        return added

    def _describe(self, first: int) -> None:
        """Work out once what requests ask of the texts from this id on."""
        ids = np.arange(first, len(self.texts))
        tags = ids[self.tags_of(ids) == ids]
        at, words = word_hashes(self.names(tags))
        self._hashes.extend(hashes(self.texts[first:]))
        self._words.extend(words, np.bincount(tags[at] - first, minlength=len(ids)))
        self.prefixes.add(tags)

    def ids(self, tags: Iterable[str]) -> Ints:
        """A merged tag has that of its preferred tag."""
        preferred = map(self.merges.preferred, tags) if self.merges else tags
        return np.fromiter(map(self._ids.get, preferred, repeat(UNKNOWN)), np.int64)

    def names(self, ids: Ints) -> list[str]:
        return list(map(self.texts.__getitem__, ids.tolist()))

    def tags_of(self, spellings: Ints) -> Ints:
        return np.frombuffer(self._tag_of, np.uint32)[spellings].astype(np.int64)

    def spellings(self, tag: int) -> Iterator[int]:
        while tag != UNKNOWN:
            yield tag
            tag = self._next_spelling[tag]

    def hashes(self, ids: Ints) -> Ints:
        """Of the texts. Unlike the ids, they do not depend on which video arrived first."""
        return self._hashes.values[ids].astype(np.int64)

    def words(self, tags: Ints) -> tuple[Ints, Ints]:
        """What `word_hashes` gives for these tags."""
        return self._words.take(tags)

    def words_of_texts(self, folded: Sequence[str], ids: Ints) -> tuple[Ints, Ints]:
        """The same for texts with their `ids`, of which only those that are no tags need to be split."""
        unknown = np.flatnonzero(ids == UNKNOWN)
        at, words = word_hashes([folded[position] for position in unknown.tolist()])
        at, words = map(np.concatenate, zip(self.words(ids), (unknown[at], words), strict=True))
        order = at.argsort(kind="stable")
        return at[order], words[order]
