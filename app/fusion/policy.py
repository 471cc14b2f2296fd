"""From a method's ranking to the list that an uploader is shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from app.fusion.distinctness import DistinctTags
from app.fusion.merged import chosen_tags, with_preferred_tags
from app.fusion.others_tags import may_reach
from app.fusion.platforms import ACCEPTS
from app.fusion.spelling import spelled
from app.language.tags import LONGEST_TAG
from app.records import Platform
from app.signals.form_text import text_language, uploader_language
from app.signals.query import Query, Scored
from app.signals.reasons import Reason
from app.vocabulary.phrase_list import PhraseList


@dataclass(frozen=True)
class Policy:
    """Tags are folded. Where one maps to a text, that is its spelling."""

    limit: int = 10
    min_score: float = 0
    dismissed: frozenset[str] = frozenset()
    pinned: Mapping[str, str] = field(default_factory=dict)
    blocked: PhraseList = field(default_factory=PhraseList)
    """Refused as tags, and as words or phrases inside tags."""
    terms: Mapping[str, str] = field(default_factory=dict)
    """The operator's."""
    closed: bool = False
    """Whether they are the only tags that are allowed."""
    platform: Platform | None = None

    def allows(self, tag: str) -> bool:
        if tag in self.dismissed or (self.closed and tag not in self.terms):
            return False
        return not self.blocked.is_in(tag)

    def accepts(self, spellings: Sequence[str]) -> bool:
        """Whether reeltag and the platform take the last of these tags on top of the others."""
        if len(spellings[-1]) > LONGEST_TAG:
            return False
        return self.platform is None or ACCEPTS[self.platform](spellings)


class Suggested(NamedTuple):
    tag: str
    score: float
    reasons: list[Reason]
    uri: str = ""


def _has_term(query: Query, tag: str, offered: set[str]) -> bool:
    """Whether a tag is another form or name of one of these terms of the operator's."""
    own = query.text.own_terms
    return bool(offered) and not offered.isdisjoint(
        own.thesaurus.named(tag, own.language_for(text_language(query)))
    )


def listed(query: Query, ranking: Scored, policy: Policy) -> Iterator[int]:
    """The positions in the ranking of the tags that may follow the chosen and the pinned ones."""
    taken = {*chosen_tags(query), *policy.pinned}
    is_thinned = ranking.is_thinned and not policy.closed
    distinct = DistinctTags(query, taken, ranking.told_apart) if is_thinned else None
    offered = {tag for tag in ranking.tags if tag in policy.terms} if policy.terms else set()
    for position, (tag, score) in enumerate(zip(ranking.tags, ranking.scores.tolist(), strict=True)):
        if score < policy.min_score or tag in taken or not policy.allows(tag):
            continue
        if not (is_term := tag in policy.terms) and is_thinned and _has_term(query, tag, offered):
            continue
        if (is_term or may_reach(query, tag)) and (not distinct or distinct.add(tag) or is_term):
            yield position


def shown(query: Query, ranking: Scored, policy: Policy) -> list[Suggested]:
    """Pinned tags first, then the ranking, less what is chosen already or not allowed."""
    chosen, ranking = set(chosen_tags(query)), with_preferred_tags(query, ranking)
    pinned = [(tag, 1.0, -1) for tag in policy.pinned if tag not in chosen and policy.allows(tag)]
    ranked = ((ranking.tags[at], float(ranking.scores[at]), at) for at in listed(query, ranking, policy))
    allowed = chain(pinned, ranked)

    suggestions: list[Suggested] = []
    accepted, language = list(query.form.tags), uploader_language(query)
    while batch := list(islice(allowed, policy.limit - len(suggestions))):
        spellings = spelled(query, [tag for tag, _, _ in batch], policy.terms, policy.pinned)
        for (tag, score, position), spelling in zip(batch, spellings, strict=True):
            if policy.accepts([*accepted, spelling]):
                accepted.append(spelling)
                reasons = ranking.reasons(position) if position >= 0 else [Reason("pinned")]
                worded = [one._replace(language=language) for one in reasons]
                term = query.text.own_terms.thesaurus.terms.get(tag)
                suggestions.append(Suggested(spelling, score, worded, term.uri if term else ""))
    return suggestions
