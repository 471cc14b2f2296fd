"""How often words occur in a language, from wordfreq's lists, in a tenth of the memory of a dict."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Literal
from zlib import crc32

import numpy as np
import wordfreq
from numpy.typing import NDArray

Size = Literal["small", "best"]
"""A small list ends at one word in a million; the best one may go a hundred times further."""
_ISO_CODES = {"fil": "tl", "nb": "no", "sh": "hr"}
_SHARED_LISTS = {"nb": "no", "nn": "no", "bs": "hr", "sr": "hr"}


@cache
def _files(size: Size) -> dict[str, str]:
    return {_ISO_CODES.get(name, name): path for name, path in wordfreq.available_languages(size).items()}


def listed_languages() -> list[str]:
    return sorted(_files("small"))


def read_list(language: str, size: Size) -> tuple[list[str], NDArray[np.float16]]:
    """A language's case-folded words, most frequent first, and their Zipf frequencies. It may have none."""
    path = _files(size).get(_SHARED_LISTS.get(language, language))
    bands = wordfreq.read_cBpack(path) if path else []  # band n holds the words at -n centibels
    frequencies = (9 - np.arange(len(bands)) / 100).astype(np.float16)
    return list(chain.from_iterable(bands)), frequencies.repeat(np.fromiter(map(len, bands), int))


def word_key(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def word_keys(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


@cache
def _sorted_list(language: str) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    words, frequencies = read_list(language, "best")
    keys, first = np.unique(word_keys(words), return_index=True)
    return keys, frequencies[first]


def listed_frequency(word: str, language: str) -> float:
    keys, frequencies = _sorted_list(language)
    key = np.uint32(word_key(word))
    at = keys.searchsorted(key)
    return round(float(frequencies[at]), 2) if at < len(keys) and keys[at] == key else 0.0
