"""From a method's ranking to the list that an uploader is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from app.fusion.others_tags import may_reach
from app.fusion.platforms import ACCEPTS
from app.fusion.spelling import spelled
from app.language.tags import LONGEST_TAG, fold
from app.records import Platform
from app.signals.query import Query, Reason, Scored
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
    closed_vocabulary: Mapping[str, str] = field(default_factory=dict)
    """If not empty, the only tags that are allowed."""
    platform: Platform | None = None

    def allows(self, tag: str) -> bool:
        if tag in self.dismissed or (self.closed_vocabulary and tag not in self.closed_vocabulary):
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


def shown(query: Query, ranking: Scored, policy: Policy) -> list[Suggested]:
    """Pinned tags first, then the ranking, less what is chosen already or not allowed."""
    chosen = set(map(fold, query.form.tags))
    ranked = zip(ranking.tags, ranking.scores.tolist(), range(len(ranking.tags)), strict=True)
    entries = [(tag, 1.0, -1) for tag in policy.pinned]
    entries += [entry for entry in ranked if entry[1] >= policy.min_score and entry[0] not in policy.pinned]

    def is_allowed(tag: str) -> bool:
        is_vouched_for = tag in policy.pinned or tag in policy.closed_vocabulary
        return tag not in chosen and policy.allows(tag) and (is_vouched_for or may_reach(query, tag))

    allowed = (entry for entry in entries if is_allowed(entry[0]))

    suggestions: list[Suggested] = []
    accepted = list(query.form.tags)
    while batch := list(islice(allowed, policy.limit - len(suggestions))):
        spellings = spelled(query, [tag for tag, _, _ in batch], policy.closed_vocabulary, policy.pinned)
        for (_, score, position), spelling in zip(batch, spellings, strict=True):
            if policy.accepts([*accepted, spelling]):
                accepted.append(spelling)
                reasons = ranking.reasons(position) if position >= 0 else [Reason("you pinned it")]
                suggestions.append(Suggested(spelling, score, reasons))
    return suggestions
