"""Tags by analogy: who tagged "Minecraft part 3" with "part 3" wants "part 4" on "Minecraft part 4"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np

from app.language.segmenting import sentences
from app.language.tags import fold
from app.language.text import TOKEN, is_spaceless
from app.signals.form_text import headline
from app.signals.query import Query, Scored, once, top_texts
from app.signals.reasons import Reason
from app.signals.similar_text import own_matches

_MOST_VIDEOS = 5
_LONGEST_SWAP = 6
_NUMBER = re.compile(r"\d+")
Swaps = dict[str, dict[str, float]]


def _pairs(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str], float]]:
    """Which parts of a stretch that changed may stand for each other, and how surely."""
    if max(len(old), len(new)) <= _LONGEST_SWAP:
        yield old, new, 1.0
    for size in range(1, min(len(old), len(new), 3) + 1):
        if len(old) == len(new):
            yield from ((old[at : at + size], new[at : at + size], 0.8) for at in range(len(old) - size + 1))
        else:
            yield old[:size], new[:size], 0.4
            yield old[-size:], new[-size:], 0.4


def _marked(title: str) -> list[str]:
    """A title's folded words, with a bar between clauses."""
    clauses = ([word.text for word in clause] for clause in sentences(fold(title), None))
    return [part for clause in clauses for part in ("|", *TOKEN.findall(" ".join(clause)))]


def swaps_between(old: list[str], new: list[str]) -> Swaps:
    swaps: Swaps = defaultdict(dict)
    for change, old_start, old_stop, new_start, new_stop in SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if change == "replace":
            for before, after, sureness in _pairs(old[old_start:old_stop], new[new_start:new_stop]):
                if "|" not in before and "|" not in after:
                    swaps[" ".join(before)].setdefault(" ".join(after), sureness)
    gone, come = (
        [word for word in words if word.isdigit()] for words in (set(old) - set(new), set(new) - set(old))
    )
    if len(gone) == len(come) == 1:  # an episode number, wherever it moved
        swaps[gone[0]][come[0]] = 1.0
    return swaps


def _swapped(tag: str, old: str, new: str) -> str:
    """Whole words are swapped. So are the number in "ep3" and a part of a tag that has no spaces."""
    if is_spaceless(old):
        return tag.replace(old.replace(" ", ""), new.replace(" ", ""))
    if old.isdigit():
        return _NUMBER.sub(lambda number: new if number[0] == old else number[0], tag)
    return f" {tag} ".replace(f" {old} ", f" {new} ").strip()


def rewritten(tag: str, swaps: Swaps) -> Iterator[tuple[str, float]]:
    """The tag with one stretch swapped, and with all that can be, longest first."""
    thorough, sureness = tag, 1.0
    for old in sorted((old for old in swaps if old in tag), key=len, reverse=True):
        for new, sure in swaps[old].items():
            if (once_swapped := _swapped(tag, old, new)) != tag:
                yield once_swapped, sure * 0.7
            if (further := _swapped(thorough, old, new)) != thorough:
                thorough, sureness = further, min(sureness, sure)
    if thorough != tag:
        yield thorough, sureness


@once
def patterns(query: Query) -> Scored:
    """Analogies to the uploader's own most similar, and latest, videos."""
    view, title = query.view, _marked(headline(query))
    if not title:
        return Scored()
    rows, likeness = own_matches(query)
    likeness = likeness + 0.1 / np.arange(1, len(rows) + 1)
    best = np.argsort(-likeness, kind="stable")[:_MOST_VIDEOS]
    rows, weights = rows[best], likeness[best] / (likeness[best].sum() + 0.2)
    votes: dict[str, float] = defaultdict(float)
    sources: dict[str, str] = {}
    at, used = view.tags_of(rows)
    for position, (earlier, weight) in enumerate(zip(view.titles(rows), weights.tolist(), strict=True)):
        if not (swaps := swaps_between(_marked(earlier), title)):
            continue
        made: dict[str, float] = {}
        for tag in view.lexicon.names(used[at == position]):
            for analogy, sureness in rewritten(tag, swaps):
                made[analogy] = max(made.get(analogy, 0), sureness)
                sources.setdefault(analogy, tag)
        for analogy, sureness in made.items():
            votes[analogy] += weight * sureness
    return top_texts(votes, lambda tag: Reason("pattern", {"tag": sources[tag]}))
