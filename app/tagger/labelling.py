"""Turns a tagged upload into spans of tokens, each marked as a tag or not."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
import regex

from app.encoders.minilm import Tokens
from app.language.tags import fold
from app.runtime.arrays import Ints, Mask
from app.tagger.network import LONGEST_SPAN

_INSIDE_WORD = regex.compile(
    r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Katakana}ー\p{Hiragana}\p{Thai}\p{Hangul}]]{2}", regex.V1
)
_OPENING, _CLOSING = regex.compile(r"\w|\.\p{Lu}"), regex.compile(r"\w|(?<=[\w+])[+#]")
_BREAK = regex.compile(r"[¶¦|,()\[\]【】、。]")
_SAME_WORD = 0.8


class TaggedText(NamedTuple):
    text: str
    tags: Sequence[str]
    careful: bool
    """Whether it is a model-written example, and not a real upload."""


class Spans(NamedTuple):
    first: Ints
    last: Ints
    is_tag: Mask


def _is_inflected(phrase: str, tag: str) -> bool:
    return (
        phrase[:3] == tag[:3]
        and phrase.count(" ") == tag.count(" ")
        and _INSIDE_WORD.match(tag) is not None
        and SequenceMatcher(None, phrase, tag).ratio() >= _SAME_WORD
    )


def labelled_spans(text: str, tokens: Tokens, tags: Sequence[str], inflected: bool = False) -> Spans:
    """Every span that cuts no word of a script with spaces. So the tagger depends on no one segmenter.

    With `inflected`, a tag that the text does not hold marks its inflected form instead.
    """
    starts, ends = tokens.offsets.T.tolist()

    def is_edge(at: int) -> bool:
        return at == 0 or not _INSIDE_WORD.match(text, at - 1)

    written = [at for at in range(len(starts)) if starts[at] < ends[at]]
    firsts = [at for at in written if is_edge(starts[at]) and _OPENING.match(text, starts[at])]
    lasts = [at for at in written if is_edge(ends[at]) and _CLOSING.match(text, ends[at] - 1)]
    spans = [
        (first, last)
        for first in firsts
        for last in lasts
        if 0 <= last - first < LONGEST_SPAN and not _BREAK.search(text, starts[first], ends[last])
    ]
    phrases = [fold(text[starts[first] : ends[last]]) for first, last in spans]
    wanted = set(map(fold, tags))
    missing = wanted.difference(phrases) if inflected else ()
    marks = [phrase in wanted or any(_is_inflected(phrase, tag) for tag in missing) for phrase in phrases]
    first, last = np.array(spans, np.int64).reshape(-1, 2).T
    return Spans(first, last, np.array(marks, bool))
