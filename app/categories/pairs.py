"""The is-a repository: which categories each tag is a member of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntFlag, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from app.index.matches import Link
from app.vocabulary.guard import could_taunt, is_denied, is_harmless

BEST = 10
"""Categories that count for each tag."""
MOST_INSTANCES = 1_000
_VAGUE_NOUNS = """areas aspects cases details elements examples factors features forms guys ideas issues items
kinds links lots matters moments names ones options others parts people places questions reasons results
sources subjects terms things times topics types videos ways words"""
VAGUE = frozenset(_VAGUE_NOUNS.split())
"""Too general in any text, though a small one shows too few of their instances to prove it."""


class Pattern(IntFlag):
    """How a pair was found."""

    SUCH_AS = auto()
    INCLUDING = auto()
    FOR_EXAMPLE = auto()
    LIKE = auto()
    WORDNET = auto()
    TABLE = auto()


class Pair(NamedTuple):
    """Both texts are folded."""

    instance: str
    category: str
    frequency: float
    patterns: int
    proper: bool = False
    """Whether the instance is a name."""
    video_id: str | None = None
    """Whose description says so."""


class Ranked(NamedTuple):
    link: Link
    score: float
    proper: bool
    vetted: bool
    """Whether the category may be put on a stranger's upload."""


def _ranked(found: list[Pair]) -> Ranked:
    """Equation 1: the number of patterns, squared, times the frequency."""
    patterns = reduce(or_, (pair.patterns for pair in found))
    frequency = sum(pair.frequency for pair in found)
    videos = [pair.video_id for pair in found if pair.video_id]
    link = Link(found[0].instance, found[0].category, sorted(videos) if len(videos) == len(found) else ())
    before, _, head = link.category.rpartition(" ")
    # Anyone can write a description, so a name from there must leave no room for a message.
    is_doubtful = bool(link.videos) and (could_taunt(link.category) or " " in before)
    return Ranked(
        link,
        patterns.bit_count() ** 2 * frequency,
        2 * sum(pair.frequency for pair in found if pair.proper) > frequency,
        bool(patterns & Pattern.TABLE) or (is_harmless(head) and not is_doubtful),
    )


def forms_of(tag: str) -> list[str]:
    """Lists name an instance in the singular, and uploaders often in the plural."""
    return [tag, tag[:-1]] if len(tag) > 3 and tag.endswith("s") and not tag.endswith("ss") else [tag]


class Repository:
    def __init__(self, pairs: Iterable[Pair] = (), sizes: Mapping[str, int] | None = None) -> None:
        """`sizes` counts each category's instances, also those that are not among `pairs`."""
        self._sizes = sizes or {}
        pairs = list(pairs)
        names = {pair.category for pair in pairs}
        found: dict[tuple[str, str], list[Pair]] = defaultdict(list)
        for pair in pairs:  # text names a category in the plural, WordNet in the singular
            name = plural if (plural := f"{pair.category}s") in names else pair.category
            if name not in (pair.instance, f"{pair.instance}s") and not is_denied(name):
                found[pair.instance, name].append(pair._replace(category=name))
        self._ranked: dict[str, list[Ranked]] = defaultdict(list)
        for ranked in sorted(map(_ranked, found.values()), key=lambda one: (-one.score, one.link.category)):
            self._ranked[ranked.link.tag].append(ranked)

    def _is_general(self, category: str) -> bool:
        head = category.rpartition(" ")[2]
        return self._sizes.get(category, 0) > MOST_INSTANCES or not VAGUE.isdisjoint([head, f"{head}s"])

    def best(self, tag: str) -> list[Ranked]:
        """The tag's ten best categories, less those that are too general."""
        singular = (one for form in forms_of(tag)[1:] for one in self._ranked.get(form, ()) if not one.proper)
        found = self._ranked.get(tag) or [one._replace(link=one.link._replace(tag=tag)) for one in singular]
        return [one for one in found[:BEST] if not self._is_general(one.link.category)]

    def broader(self, tag: str) -> Link | None:
        """What to offer for a proper name that the guard keeps off a stranger's video."""
        if is_harmless(tag):
            return None
        return next(
            (one.link for one in self.best(tag) if one.proper and is_harmless(one.link.category)), None
        )
