"""How often a text has each phrase, in any of its forms."""

from collections import Counter
from functools import lru_cache
from itertools import compress
from operator import add

from app.language.forms import key_of_bases
from app.language.segmenting import sentences

_LONGEST = 5


@lru_cache(100_000)
def _key(base: str, language: str) -> str:
    return key_of_bases([base], language)


@lru_cache(48)
def phrase_counts(text: str, language: str, longest: int = _LONGEST) -> Counter[str]:
    """By `phrase_key`. A phrase ends in a word that is no function word."""
    keys, may_end = [], []
    for clause in sentences(text, language):
        keys += [*(_key(word.base, language) for word in clause), "\n"]
        may_end += [*(not word.is_function for word in clause), False]
    counts, runs = Counter[str](), keys
    for more in range(longest):
        runs = list(map(add, runs, keys[more:])) if more else runs
        counts.update(compress(runs, may_end[more:]))
    return counts
