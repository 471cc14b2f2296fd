"""The phrases of a long text, and which of them stand out by repetition, spread and rarity."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log1p, pow

from app.language.forms import frequency
from app.language.passages import Passage, Source
from app.language.phrases import Phrase, as_tag, phrase_key
from app.language.segmenting import sentences

_LONGEST = 3
_PARTS = 6
"""A subject comes up in most parts of a talk. Housekeeping and anecdotes stay in one or two."""
_EVERYDAY, _RARE = 5.6, 3.2
"""The Zipf frequencies at which a word says nothing, and all that a word can say."""
_UNLISTED = 1.5
_STEM = 6
"""Letters that the words of a family share at least."""
_INSIDE = 0.6
"""A phrase gives way to a longer one that holds this share of its mentions."""


@dataclass
class KeyPhrase:
    """The runs of words that have the same base forms."""

    language: str
    passage: Passage
    """The first of the weightiest that hold it."""
    count: float = 0
    """The sum of the weights of the passages that hold it."""
    spread: float = 0
    """The share of the text's parts that hold it."""
    is_written: bool = False
    """Whether captions hold it. Other sources may have misheard or misread it."""
    opens: bool = False
    """Whether the first passage of a source holds it."""
    runs: list[Phrase] = field(default_factory=list)

    @cached_property
    def phrase(self) -> Phrase:
        """Its commonest form. A base form counts double, and a capital that begins a clause hardly."""
        votes = Counter[str]()
        for run in self.runs:
            is_base = run.words[-1].base == run.words[-1].text.casefold()
            votes[run.spelling] += (1 + is_base) * (1 if run.opens or run.spelling.isupper() else 4)
        return max(self.runs, key=lambda run: (votes[run.spelling], not run.opens))

    @cached_property
    def spelling(self) -> str:
        """A lone German noun loses the ending of its case."""
        word, *others = self.phrase.words
        if self.language == "de" and not others and word.text.lower().startswith(word.base):
            return word.text[: len(word.base)]
        return as_tag(self.phrase, self.language)

    @cached_property
    def _frequencies(self) -> list[float]:
        """A rare form of a common word is a common word."""
        words = [word for word in self.runs[0].words if not word.is_function]
        return [max(frequency(one.text, self.language), frequency(one.base, self.language)) for one in words]

    @property
    def zipf(self) -> float:
        """The frequency of its rarest word."""
        return min(self._frequencies)

    @property
    def is_certain(self) -> bool:
        """A name that no word list has can be misheard twice in the same way."""
        return self.is_written or self.count >= (3 if self.zipf < _UNLISTED else 2)

    @property
    def rarity(self) -> float:
        """From 0 to 1. Words that recur together are rarer than any of them."""
        zipf = self.zipf - (0.5 if len(self._frequencies) > 1 and self.count >= 2 else 0)
        return min(max(_EVERYDAY - zipf, 0) / (_EVERYDAY - _RARE), 1)

    @cached_property
    def salience(self) -> float:
        words = self.runs[0].words
        if any(word.text[0].isdigit() for word in words) or (len(words) == 1 and _is_stub(words[0].text)):
            return 0
        is_chance = len(words) > 1 and self.count < 2
        shape = 0.4 if is_chance else 1.3 if len(self._frequencies) > 1 else 1
        mentions = max(self.count, 0.5) + (self.opens and self.count >= 2)
        return 4 * (pow(mentions, 0.65) - 0.4) * self.rarity * (0.4 + 0.6 * self.spread) * shape


def _is_stub(word: str) -> bool:
    """Such as `uh`, `I'm` or a lone letter."""
    return "'" in word or "’" in word or len(word) < (3 if word.isascii() and not word.isupper() else 2)


def _runs(text: str, language: str) -> Iterator[Phrase]:
    """Without a function word at either end. Their positions are not counted."""
    for words in sentences(text, language):
        content = [at for at, word in enumerate(words) if not word.is_function]
        for number, first in enumerate(content):
            for last in content[number : number + _LONGEST]:
                if last - first < _LONGEST:
                    spelling = text[words[first].start : words[last].end]
                    yield Phrase(spelling, words[first : last + 1], 0, 0, first == 0, last == len(words) - 1)


def key_phrases(passages: Sequence[Passage], language: str) -> dict[str, KeyPhrase]:
    """By `phrase_key`."""
    found: dict[str, KeyPhrase] = {}
    parts: dict[str, set[int]] = {}
    sizes, seen = Counter(passage.source for passage in passages), Counter[Source]()
    for passage in passages:
        at, counted = seen[passage.source], set()
        seen[passage.source] += 1
        for run in _runs(passage.text, language):
            if (key := phrase_key(run.words, language)) not in found:
                found[key], parts[key] = KeyPhrase(language, passage), set()
            one = found[key]
            one.runs.append(run)
            if key not in counted:
                counted.add(key)
                one.count += passage.weight
                one.passage = passage if passage.weight > one.passage.weight else one.passage
                one.is_written |= passage.source is Source.CAPTIONS
                one.opens |= at == 0
                parts[key].add(at * _PARTS // sizes[passage.source])
                one.spread = len(parts[key]) / min(max(sizes.values()), _PARTS)
    return found


def _pieces(phrases: Mapping[str, KeyPhrase]) -> set[str]:
    """Such as `climate`, where that is nearly always `climate change`."""
    found = set()
    for one in phrases.values():
        if one.count >= 2 and len(words := one.runs[0].words) > 1 and one.salience:
            keys = {phrase_key(part, one.language) for part in (words[:-1], words[1:], words[:1], words[-1:])}
            found |= {key for key in keys if key in phrases and one.count >= _INSIDE * phrases[key].count}
    return found


def _are_related(one: str, other: str) -> bool:
    shared = max(_STEM, round(0.6 * max(len(one), len(other))))
    return one[:shared] == other[:shared]


def _plainest(key: str, phrases: Mapping[str, KeyPhrase]) -> str:
    """The commonest word of its family that the text holds: `architecture` for `architectural`."""
    if len(key) < _STEM or len(phrases[key].runs[0].words) > 1:
        return key
    alike = (other for other in phrases if other.startswith(key[:_STEM]) and _are_related(key, other))
    family = [other for other in alike if len(phrases[other].runs[0].words) == 1]
    return max(family, key=lambda other: phrases[other].zipf + 0.3 * log1p(phrases[other].count))


def most_salient(
    phrases: Mapping[str, KeyPhrase], is_credible: Callable[[KeyPhrase], bool], most: int
) -> dict[str, float]:
    """Their salience by key, best first."""
    repeated = {key: one for key, one in phrases.items() if one.count >= 2}
    pool, pieces = repeated if len(repeated) >= 5 * most else phrases, _pieces(phrases)
    scores = {key: one.salience * (0.4 if key in pieces else 1) for key, one in pool.items()}
    best: dict[str, float] = {}
    for key in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(best) == most or not scores[key]:
            break
        if is_credible(phrases[key]):
            plainest = _plainest(key, phrases)
            is_fit = phrases[plainest].salience and is_credible(phrases[plainest]) and plainest not in pieces
            best.setdefault(plainest if is_fit else key, scores[key])
    return best
