"""Numbers for tags and for their spellings."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import repeat
from zlib import crc32

import numpy as np

from app.arrays import Ints
from app.tags import fold, unaccented

UNKNOWN = 0
"""The id of every text that no video has as a tag."""
_OPENING = 16  # bytes


def _opening(text: str) -> bytes:
    return text.encode()[:_OPENING].ljust(_OPENING, b"\0")


class Lexicon:
    """Every spelling has an id, and a tag's id is that of its folded spelling."""

    def __init__(self) -> None:
        self.texts = [""]
        self._ids = {"": UNKNOWN}
        self._tag_of = array("I", [UNKNOWN])
        self._next_spelling = array("I", [UNKNOWN])
        self._hashes = array("I", [0])
        self._openings = bytearray(_OPENING)

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, spelling: str) -> int:
        if (known := self._ids.get(spelling)) is not None:
            return known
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
        self._hashes.append(crc32(text.encode()))
        self._openings += _opening(unaccented(text))
        return added

    def ids(self, tags: Iterable[str]) -> Ints:
        return np.fromiter(map(self._ids.get, tags, repeat(UNKNOWN)), np.int64)

    def names(self, ids: Ints) -> list[str]:
        return list(map(self.texts.__getitem__, ids.tolist()))

    def tags_of(self, spellings: Ints) -> Ints:
        return np.frombuffer(self._tag_of, np.uint32)[spellings].astype(np.int64)

    def spellings(self, tag: int) -> Iterator[int]:
        while tag != UNKNOWN:
            yield tag
            tag = self._next_spelling[tag]

    def tie_breaks(self, ids: Ints) -> Ints:
        """An order that, unlike the ids, does not depend on which video arrived first."""
        return np.frombuffer(self._hashes, np.uint32)[ids]

    def starting_with(self, prefix: str) -> Ints:
        """The ids, in rising order, of the texts that begin with a folded prefix, accents aside."""
        plain = unaccented(prefix)
        length = len(plain.encode())
        wanted = np.frombuffer(_opening(plain), np.uint64)
        masks = np.frombuffer((b"\xff" * length)[:_OPENING].ljust(_OPENING, b"\0"), np.uint64)
        openings = np.frombuffer(self._openings, np.uint64).reshape(-1, 2)
        found = np.flatnonzero(openings[:, 0] & masks[0] == wanted[0])
        found = found.compress(openings[found, 1] & masks[1] == wanted[1])
        if length > _OPENING:
            found = found.compress([unaccented(text).startswith(plain) for text in self.names(found)])
        return found
