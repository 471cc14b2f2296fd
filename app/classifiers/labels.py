"""What there is to learn: phrases of titles and tags that are neither too rare nor too common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from app.corpus.video import Audience, Video
from app.corpus.view import COMMON, are_few
from app.language.tags import fold
from app.language.text import TOKEN, ngrams
from app.runtime.arrays import Floats, Ints

LONGEST = 4
LEAST_VIDEOS = 5
MOST_SHARE = 0.5
MOST_LABELS = 5_000
_FRAGMENT = 0.8
"""A phrase that is no tag is a fragment, if this share of its videos have one longer phrase around it."""
_ALIKE = 0.5
"""The assumed correlation between one uploader's videos with one label."""
_FUNCTION_WORDS = """a an and are as at be but by do for from ft how i if in is it its me my no not of on
or our so that the this to vs was we what when why with you your"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


class Label(NamedTuple):
    tag: str
    rows: Ints
    """The positive examples."""
    weights: Floats
    """What each is worth: an uploader's videos together count for less than two independent ones."""


def _phrases(folded: str) -> Iterator[str]:
    for phrase in ngrams(TOKEN.findall(folded), LONGEST):
        ends = phrase.partition(" ")[0], phrase.rpartition(" ")[2]
        if FUNCTION_WORDS.isdisjoint(ends) and len(ends[0]) > 1 and not phrase.isdigit():
            yield phrase


class PhraseIndex:
    """Which videos have each phrase. One of unstated visibility lends its whole tags only.

    In a library, whose videos come from one or two accounts, each video counts as an uploader's only one,
    and only whole tags are learned.
    """

    def __init__(self, videos: Sequence[Video]) -> None:
        self._owners = np.unique([video.owner for video in videos], return_inverse=True)[1]
        self.is_library = are_few(self._owners)
        if self.is_library:
            self._owners = np.arange(len(videos))
        holders: dict[str, list[int]] = defaultdict(list)
        self._first_as_tag: dict[str, int] = {}
        for row, video in enumerate(videos):
            tags = [tag for tag in map(fold, video.tags) if tag.count(" ") < LONGEST]
            for tag in tags:
                self._first_as_tag.setdefault(tag, row)
            lends_words = video.audience == Audience.PUBLIC and not self.is_library
            texts = map(fold, (video.title, *video.tags) if lends_words else ())
            for phrase in {*tags, *(phrase for text in texts for phrase in _phrases(text))}:
                holders[phrase].append(row)
        self._rows = {phrase: np.array(rows) for phrase, rows in holders.items() if len(rows) >= LEAST_VIDEOS}

    @property
    def phrases(self) -> list[str]:
        return sorted(self._rows)

    def labels(self, subset: Ints) -> list[Label]:
        """The labels of these videos, in rising order, as if none came later. Rows index `subset`."""
        position = np.full(len(self._owners), -1)
        position[subset] = np.arange(len(subset))
        found: dict[str, Label] = {}
        for phrase, rows in self._rows.items():
            rows = rows[position[rows] >= 0]
            if LEAST_VIDEOS <= len(rows) <= MOST_SHARE * len(subset):
                owners = self._owners[rows]
                sizes = np.bincount(owners)
                if np.count_nonzero(sizes) >= COMMON:
                    found[phrase] = Label(phrase, position[rows], 1 / (1 + _ALIKE * (sizes[owners] - 1)))
        fragments = {
            part
            for phrase, label in found.items()
            for part in ngrams(phrase.split(), phrase.count(" "))
            if part in found
            and len(label.rows) >= _FRAGMENT * len(found[part].rows)
            and self._first_as_tag.get(part, np.inf) > subset[-1]
        }
        whole = (label for phrase, label in found.items() if phrase not in fragments)
        return sorted(whole, key=lambda label: (-label.weights.sum(), label.tag))[:MOST_LABELS]
