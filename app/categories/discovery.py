"""Which categories of the repository a site's videos bear out (section 3.4)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from app.arrays import Floats, Mask
from app.categories.pairs import Repository
from app.classifiers.bank import Bank, Verdicts
from app.classifiers.senses import Example

LEAST_TAGS = 5
MOST_DISAGREEMENT = 0.15
LEAST_SCORE = 0.5
"""From which a video is in a category."""
_LEAST_JUDGES = 3
_MOST_VALIDATED = 5_000
_SAME = 0.8
"""The share of tags in common from which two categories are one."""


class Category(NamedTuple):
    name: str
    tags: Sequence[str]
    disagreement: float
    """The median absolute deviation of its classifiers' scores, averaged over the videos with a hit."""


class Panel:
    """A category's classifiers."""

    def __init__(self, bank: Bank, tags: Sequence[str]) -> None:
        self.columns = [bank.column_of[tag] for tag in tags if tag in bank.column_of]

    def hits(self, verdicts: Verdicts) -> Mask:
        judged = (verdicts.judges[:, self.columns] >= 0).sum(axis=1)
        hits: Mask = verdicts.passed[:, self.columns].any(axis=1) & (judged >= _LEAST_JUDGES)
        return hits

    def scores(self, verdicts: Verdicts) -> Floats:
        """The mean of the classifiers' scores; 0 for a video that none fires on."""
        scores, hits = np.zeros(len(verdicts.scores)), self.hits(verdicts)
        if hits.any():
            scores[hits] = np.nanmean(verdicts.scores[:, self.columns][hits], axis=1)
        return scores

    def disagreement(self, verdicts: Verdicts) -> float:
        scores = verdicts.scores[:, self.columns][self.hits(verdicts)]
        if not len(scores):
            return np.inf
        return float(
            np.nanmedian(np.abs(scores - np.nanmedian(scores, axis=1, keepdims=True)), axis=1).mean()
        )


def candidates(tags: Sequence[str], repository: Repository) -> dict[str, list[str]]:
    members = defaultdict(list)
    for tag in tags:
        for ranked in repository.best(tag):
            members[ranked.link.category].append(tag)
    return {name: found for name, found in members.items() if len(found) >= LEAST_TAGS}


def discover(bank: Bank, repository: Repository, examples: Sequence[Example]) -> list[Category]:
    """The most consistent first. Each example is scored by classifiers that never saw its uploader."""
    if not examples or not (members := candidates(bank.tags, repository)):
        return []
    examples = examples[-_MOST_VALIDATED:]
    verdicts = bank.judge([one.percept for one in examples], [one.video.owner for one in examples])
    tried = [Category(name, tags, Panel(bank, tags).disagreement(verdicts)) for name, tags in members.items()]
    kept: list[Category] = []
    for category in sorted(tried, key=lambda one: (one.disagreement, one.name)):
        if category.disagreement <= MOST_DISAGREEMENT and not any(_alike(category, other) for other in kept):
            kept.append(category)
    return kept


def _alike(one: Category, other: Category) -> bool:
    return len({*one.tags} & {*other.tags}) >= _SAME * len({*one.tags, *other.tags})


def best_videos(
    bank: Bank, categories: Sequence[Category], examples: Iterator[Example], most: int
) -> dict[str, list[tuple[float, str]]]:
    """For each category, the highest scores with the ids of their videos."""
    best: dict[str, list[tuple[float, str]]] = {category.name: [] for category in categories}
    while categories and (batch := list(islice(examples, 1_000))):
        verdicts = bank.judge([example.percept for example in batch])
        for name, tags, _ in categories:
            scores = Panel(bank, tags).scores(verdicts)
            found = [(float(scores[at]), batch[at].video.id) for at in np.flatnonzero(scores >= LEAST_SCORE)]
            best[name] = sorted(best[name] + found, reverse=True)[:most]
    return best
