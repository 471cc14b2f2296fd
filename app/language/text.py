"""Words and phrases, in scripts with and without spaces."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
import regex

from app.runtime.arrays import Ints

_SPACELESS_SCRIPTS = (
    r"[\p{Han}々]",
    r"[\p{Katakana}ー]",
    r"\p{Hiragana}",
    r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]",
)
_SPACELESS = f"[{''.join(_SPACELESS_SCRIPTS)}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_SPACELESS}]"
_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}]*(?:['’]{_LETTER}+)?(?:\+\+|#(?!\w))?"

TOKEN = regex.compile("|".join([_WORD, *(f"{script}+" for script in _SPACELESS_SCRIPTS)]), regex.V1)
"""A word, or a run of one script that has no spaces."""
_SPACELESS_CHARACTER = regex.compile(rf"{_SPACELESS}\p{{M}}*", regex.V1)


def is_spaceless(token: str) -> bool:
    return token >= "\u0e00" and _SPACELESS_CHARACTER.match(token) is not None


def characters(token: str) -> list[str]:
    """The characters of a spaceless token, each with its combining marks."""
    return _SPACELESS_CHARACTER.findall(token)


def words(folded: str) -> list[str]:
    """The words of a folded text. Without spaces to go by, pairs of characters stand for words."""
    found: list[str] = []
    for piece in folded.split():
        if piece.isascii() and piece.isalnum():
            found.append(piece)
            continue
        for token in TOKEN.findall(piece):
            if is_spaceless(token) and len(parts := characters(token)) > 2:
                found.extend(map(str.__add__, parts, parts[1:]))
            else:
                found.append(token)
    return found


def ngrams(sequence: Sequence[str], longest: int) -> Iterator[str]:
    for size in range(1, longest + 1):
        yield from map(" ".join, zip(*(sequence[start:] for start in range(size)), strict=False))


def hashes(texts: Iterable[str]) -> Ints:
    """32-bit hashes that are the same in every process."""
    return np.fromiter(map(crc32, map(str.encode, texts)), np.int64)


def hashes_by_group(groups: Sequence[Collection[str]]) -> tuple[Ints, Ints]:
    """For every text of every group: the group's position, and the text's hash."""
    positions = np.arange(len(groups)).repeat(np.fromiter(map(len, groups), np.int64))
    return positions, hashes(chain.from_iterable(groups))


def word_hashes(tags: Iterable[str]) -> tuple[Ints, Ints]:
    """For every word of every folded tag: the tag's position, and the word's hash."""
    return hashes_by_group(list(map(words, tags)))
