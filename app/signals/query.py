"""What a signal is given, and what it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from app.classifiers.text_model import TextModel
from app.corpus.view import View
from app.extractors.results import Results
from app.index.matches import VisualMatches
from app.records import Form
from app.runtime.arrays import Floats, Ints
from app.signals.reasons import Reason
from app.tagger.tagger import Tagger
from app.vocabulary.own_terms import OwnTerms

DEPTH = 150
"""Tags that a signal gives at most."""
T = TypeVar("T")


class TextSetup(NamedTuple):
    """How a site reads text."""

    tagger: Tagger | None = None
    language: str = "en"
    """For an uploader whose own language nothing tells."""
    has_starter_terms: bool = True
    own_terms: OwnTerms = OwnTerms()
    text_model: TextModel | None = None


@dataclass(frozen=True)
class Query:
    view: View
    form: Form = field(default_factory=Form)
    visual: VisualMatches = field(default_factory=VisualMatches)
    results: Results = field(default_factory=Results)
    """What extractors have read from the upload so far."""
    text: TextSetup = field(default_factory=TextSetup)
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)


@dataclass(frozen=True)
class Scored:
    """Folded tags, best first."""

    tags: Sequence[str] = ()
    scores: Floats = field(default_factory=lambda: np.zeros(0))
    reasons: Callable[[int], list[Reason]] = lambda position: []
    """The evidence for the tag at a position. Only tags that are shown are explained."""
    evidence: dict[str, Floats] = field(default_factory=dict)
    """Further figures on each tag, which the ranker takes as features."""
    is_thinned: bool = False
    """Whether a list leaves out the tags that are like a better one. The papers' methods keep them."""
    told_apart: frozenset[str] = frozenset()
    """Tags that are known to differ from one another, unless they are respellings."""


Signal = Callable[[Query], Scored]


def once(step: Callable[[Query], T]) -> Callable[[Query], T]:
    """Work a step out once for each query, however many signals and fusions ask for it."""

    @wraps(step)
    def remembered(query: Query) -> T:
        if step not in query.memo:
            query.memo[step] = step(query)
        result: T = query.memo[step]
        return result

    return remembered


def top(
    view: View, tags: Ints, scores: Floats, reason: Callable[[int], Reason], **evidence: Floats
) -> Scored:
    """The best of these tag ids. `reason` is given a position in `tags`."""
    best = view.best_tags(tags, scores, DEPTH)
    figures = {name: values[best] for name, values in evidence.items()}
    return Scored(view.lexicon.names(tags[best]), scores[best], lambda at: [reason(best[at])], figures)


def top_texts(scores: dict[str, float], reason: Callable[[str], Reason]) -> Scored:
    return top_figures(list(scores), np.fromiter(scores.values(), float), reason)


def top_figures(
    tags: Sequence[str], scores: Floats, reason: Callable[[str], Reason], **evidence: Floats
) -> Scored:
    """The best of these folded tags, which the site need not know. Among equals, the first wins."""
    best = np.argsort(-scores, kind="stable")[:DEPTH]
    names = [tags[at] for at in best.tolist()]
    figures = {name: values[best] for name, values in evidence.items()}
    return Scored(names, scores[best], lambda position: [reason(names[position])], figures)
