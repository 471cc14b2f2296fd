"""Henter 3.6.2 and 3.6.3: neighbours vote for a concept, whose vocabulary is suggested.

Where no neighbour has a `concept`, videos are clustered by their leading tag: the one of their
tags that most uploaders use.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from app.corpus.terms import Field
from app.corpus.view import View
from app.language.text import hashes
from app.runtime.arrays import Ints
from app.signals.neighbours import site_neighbours
from app.signals.query import Query, Scored, once, top
from app.signals.reasons import Reason, counted


class Concept(NamedTuple):
    name: str
    stated: bool


def leading_tags(view: View, rows: Ints) -> list[str]:
    at, used = view.tags_of(rows)
    rising = np.lexsort((view.lexicon.hashes(used), view.usage(used)[1]))
    leading = dict(zip(at[rising].tolist(), view.lexicon.names(used[rising]), strict=True))
    return [leading.get(position, "") for position in range(len(rows))]


@once
def detect_concept(query: Query) -> Concept | None:
    view, keyframes = query.view, site_neighbours(query)
    stated = any(any(view.concepts(rows)) for rows, _ in keyframes)
    winners: Counter[str] = Counter()
    for rows, _ in keyframes:
        votes: Counter[str] = Counter()
        for rank, name in enumerate(view.concepts(rows) if stated else leading_tags(view, rows)):
            if name:
                votes[name] += len(rows) - rank
        winners.update(name for name, _ in votes.most_common(1))
    return Concept(winners.most_common(1)[0][0], stated) if winners else None


def vocabulary_of(view: View, concept: Concept) -> Scored:
    """Algorithm 6: the share of the concept's videos that have the tag."""
    if concept.stated:
        _, rows = view.rows_with_terms(hashes([concept.name]) ^ Field.CONCEPT)
    else:
        _, rows = view.rows_with(view.lexicon.ids([concept.name]))
    names = view.concepts(rows) if concept.stated else leading_tags(view, rows)
    rows = rows[np.array([name == concept.name for name in names], bool)]
    tags, videos = view.votes(rows)

    def reason(at: int) -> Reason:
        return counted("concept", videos[at])

    return top(view, tags, videos / max(len(rows), 1), reason)


@once
def concept(query: Query) -> Scored:
    detected = detect_concept(query)
    return vocabulary_of(query.view, detected) if detected else Scored()
