"""Gives each tag that the operator has merged as its preferred tag."""

from collections.abc import Mapping
from dataclasses import replace

from app.language.tags import fold
from app.signals.query import Query, Scored
from app.tagger.analysis import Marked


def chosen_tags(query: Query) -> list[str]:
    """Folded."""
    return [query.view.merges.preferred(fold(tag)) for tag in query.form.tags]


def by_preferred_tag(query: Query, marks: Mapping[str, Marked]) -> Mapping[str, Marked]:
    """Of the phrases that are merged into one tag, the likeliest."""
    if not (merges := query.view.merges):
        return marks
    return {merges.preferred(tag): marks[tag] for tag in sorted(marks, key=lambda tag: marks[tag].chance)}


def with_preferred_tags(query: Query, scored: Scored) -> Scored:
    """A preferred tag takes the place, the score and the reasons of the best of its tags."""
    merges = query.view.merges
    if not merges or not any(tag in merges for tag in scored.tags):
        return scored
    firsts: dict[str, int] = {}
    for position, tag in enumerate(scored.tags):
        firsts.setdefault(merges.preferred(tag), position)
    kept = list(firsts.values())
    return replace(
        scored,
        tags=list(firsts),
        scores=scored.scores[kept],
        reasons=lambda at: scored.reasons(kept[at]),
        evidence={name: values[kept] for name, values in scored.evidence.items()},
    )
