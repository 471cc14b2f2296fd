"""Gives each tag that the operator has merged as its preferred tag."""

from collections.abc import Sequence
from dataclasses import replace

from app.language.tags import fold
from app.signals.query import Query, Scored
from app.signals.text import body_phrases, title_phrases


def chosen_tags(query: Query) -> list[str]:
    """Folded."""
    return [query.view.merges.preferred(fold(tag)) for tag in query.form.tags]


def as_written(query: Query, tags: Sequence[str]) -> list[str]:
    """Each tag, or the merged one that the form has in its place. That one is compared with the text."""
    if not (merges := query.view.merges):
        return list(tags)
    phrases = [*body_phrases(query).items(), *title_phrases(query).items()]
    written = {merges.preferred(tag): tag for tag, _ in sorted(phrases, key=lambda one: one[1].chance)}
    return [written.get(tag, tag) for tag in tags]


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
