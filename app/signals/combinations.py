"""New phrases that join a key phrase of the title to another, or to a word that such tags tend to have."""

from collections import defaultdict
from itertools import permutations

from app.signals.history import recent
from app.signals.query import Query, Reason, Scored, once, top_texts
from app.signals.text import headline_source, title

_KEY_PHRASES = 5
_AFFIXES = 4


def _affixes(tags: Scored) -> list[tuple[str, float]]:
    """Templates such as "{} lyrics", from tags that are another of the tags plus a word or two."""
    chances = dict(zip(tags.tags, tags.scores.tolist(), strict=True))
    votes: dict[str, float] = defaultdict(float)
    for tag, chance in chances.items():
        words = tag.split(" ")
        for size in range(1, min(len(words), 3)):
            if " ".join(words[:-size]) in chances:
                votes[" ".join(["\0", *words[-size:]])] += chance
            if " ".join(words[size:]) in chances:
                votes[" ".join([*words[:size], "\0"])] += chance
    return sorted(votes.items(), key=lambda entry: -entry[1])[:_AFFIXES]


@once
def combinations(query: Query) -> Scored:
    phrases = title(query)
    keys = [
        entry for entry in zip(phrases.tags, phrases.scores.tolist(), strict=True) if entry[0].count(" ") < 3
    ]
    keys = keys[:_KEY_PHRASES]
    scores: dict[str, float] = defaultdict(float)
    for (one, chance), (other, other_chance) in permutations(keys, 2):
        if set(one.split()).isdisjoint(other.split()):
            scores[f"{one} {other}"] += 0.3 * chance * other_chance
    for template, weight in _affixes(recent(query)) if keys else ():
        for key, chance in keys:
            if set(key.split()).isdisjoint(template.split()):
                scores[template.replace("\0", key)] += chance * min(weight, 1) * 0.5
    return top_texts(scores, lambda _: Reason(f"built from words of {headline_source(query)}"))
