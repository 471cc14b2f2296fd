"""Long text in short, timed pieces: what captions, transcripts and screen text have in common."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from app.language.captions import Cue, plain_text, read_captions

MOST_CHARACTERS = 30_000
"""Of one source: about half an hour of speech. Of more, an even sample is read."""
_PASSAGE = re.compile(r"\S.{0,299}$|\S.{79,299}?(?:[.!?…؟।](?= )|[。！？])|\S.{0,199}(?= )|\S.{0,199}")
"""The rest of the text, or whole sentences, or whole words, or anything."""


class Source(StrEnum):
    CAPTIONS = "captions"
    SPEECH = "speech"
    SCREEN = "screen"


class Passage(NamedTuple):
    source: Source
    text: str
    seconds: float | None = None
    weight: float = 1
    """How many mentions a phrase in it is worth."""
    keyframe: int | None = None
    """The upload's keyframe that shows it."""


def cut(cues: Sequence[Cue], source: Source) -> Iterator[Passage]:
    """Only the words decide where a passage ends, so every format of the same captions gives the same."""
    starts = [0, *accumulate(len(cue.text) + 1 for cue in cues)]
    for match in _PASSAGE.finditer(plain_text(cues)):
        yield Passage(source, match[0], cues[bisect_right(starts, match.start()) - 1].start)


def spread(passages: Sequence[Passage], characters: int = MOST_CHARACTERS) -> tuple[Passage, ...]:
    """About so many characters, taken evenly from the first passage to the last."""
    total = sum(len(passage.text) for passage in passages)
    if total <= characters:
        return tuple(passages)
    count = max(len(passages) * characters // total, 1)
    return tuple(passages[at * (len(passages) - 1) // max(count - 1, 1)] for at in range(count))


@lru_cache(16)
def caption_passages(captions: str) -> tuple[Passage, ...]:
    """Of plain text, WebVTT or SRT. The last results are kept, since a form sends its captions again."""
    return spread(list(cut(read_captions(captions), Source.CAPTIONS))) if captions else ()
