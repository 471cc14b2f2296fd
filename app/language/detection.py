"""Which language a text is in.

The script decides where it can. Among languages that share a script, naive Bayes over the frequencies of
words does, which needs fewer words than a model of letters and is not misled by names.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from app.language.cleaning import clean_title
from app.language.forms import folded_word
from app.language.scripts import USUAL_LANGUAGE, script_of, scripts_of
from app.language.word_lists import listed_languages, read_list, word_keys

_LONGEST_TEXT = 1_000
_WORD = regex.compile(
    r"[#@]\w+|\p{Latin}[\p{Latin}\p{M}\d]*(?:['’](?:t|m|re|ll|ve)\b)?|[\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*",
    regex.V1,
)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WIDELY_WRITTEN = frozenset({"ar", "de", "en", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "tr", "vi"})
_ENGLISH_PROSE = frozenset({"at", "from", "with"})
"""In lower case, these join foreign names in an English title, but are rare in a quoted English name."""

# Scores are logarithms to the base 10. These were tuned on model-written titles and on youtube-2026-titles.
_UNLISTED = 2.3
"""The Zipf frequency that is assumed for a word that a language's list lacks."""
_BORROWED = 1.5
"""How much rarer an English word is, at most, in another language."""
_GRAMMAR = 5.5
"""The Zipf frequency above which a word is no name."""
_PRIOR = 0.8
_EXPECTED = 1.5
_EVIDENCE = 1.5
"""By how much the best language must beat the average one."""
_MARGIN = 0.4
"""By how much it must beat the second best."""
_COVERAGE = 0.4
"""The share of the words that its list must hold."""
_ENDING = 4
"""Letters, which speak for a word that no list has."""


class _Table(NamedTuple):
    """The Zipf frequencies of words and endings, in all languages of one script, sorted by key."""

    languages: list[str]
    keys: NDArray[np.uint32]
    columns: NDArray[np.uint8]
    frequencies: NDArray[np.float16]

    def rows(self, words: list[str]) -> NDArray[np.float64]:
        found = np.zeros((len(words), len(self.languages)))
        keys = word_keys(words)
        for row, start, stop in zip(
            found, self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right"), strict=True
        ):
            row[self.columns[start:stop]] = self.frequencies[start:stop]
        return found


def detect(text: str, expected: Sequence[str] = ()) -> str | None:
    """An ISO 639-1 code, or `None` if the text does not tell. Expected languages win close calls."""
    by_script = defaultdict(list)
    for word in _WORD.findall("\n".join(map(clean_title, text[:_LONGEST_TEXT].splitlines()))):
        if word[0] not in "#@" and not any(map(str.isdigit, word)):
            script = script_of(word)
            by_script["Hani" if script in ("Hira", "Kana") else script].append(word)
    latin = by_script.pop("Latn", [])
    in_latin = _by_words(latin, "Latn", expected) if latin else None
    if not by_script:
        return in_latin
    script = max(by_script, key=lambda script: _amount(by_script[script], script))
    if in_latin and _amount(latin, "Latn") > 2 * _amount(by_script[script], script):
        return in_latin
    return _in_script(by_script[script], script, expected) or in_latin


def _amount(words: list[str], script: str) -> float:
    """About how many words. Latin ones with capitals, which any language borrows, count half."""
    if script in ("Hani", "Thai", "Laoo", "Khmr", "Mymr"):
        return sum(map(len, words)) / (2 if script == "Hani" else 4)
    return sum(0.5 if script == "Latn" and word[0].isupper() else 1 for word in words)


def _in_script(words: list[str], script: str, expected: Sequence[str]) -> str | None:
    if script == "Hani":
        return _chinese_or_japanese("".join(words), expected)
    candidates = [language for language in expected if script in scripts_of(language)]
    if script in ("Cyrl", "Arab") and (language := _by_words(words, script, expected)):
        return language
    return candidates[0] if candidates else USUAL_LANGUAGE[script]


def _chinese_or_japanese(characters: str, expected: Sequence[str]) -> str | None:
    """Without kana, each country's old character set tells which characters it writes."""
    if len(_KANA.findall(characters)) > len(characters) / 10:
        return "ja"
    japanese, simplified, traditional = (
        characters.encode(charset, "replace").count(b"?") for charset in ("shift_jis", "gb2312", "big5")
    )
    if japanese != min(simplified, traditional):
        return "ja" if japanese < min(simplified, traditional) else "zh"
    usual = "zh" if len(characters) > 4 else None
    return next((language for language in expected if language in ("ja", "zh")), usual)


def _by_words(written: list[str], script: str, expected: Sequence[str]) -> str | None:
    table = _table(script)
    spellings = {folded_word(word): word for word in written}
    listed = table.rows(list(spellings))
    scores = _word_scores(table, spellings, listed).sum(axis=0)
    evidence = scores - np.median(scores)
    for column, language in enumerate(table.languages):
        scores[column] += _PRIOR * (language in _WIDELY_WRITTEN) + _EXPECTED * (language in expected)
        scores[column] -= _PRIOR * (language == "ms" and language not in expected)  # most read as Indonesian
    second, best = np.argsort(scores)[-2:]
    if evidence[best] < _EVIDENCE:
        return None
    unlisted = [one for one in expected if script in scripts_of(one) and one not in table.languages]
    if unlisted and evidence[best] < _EVIDENCE * len(spellings) and table.languages[best] != "en":
        return unlisted[0]  # a language without a list looks faintly like one of its neighbours
    # Lists lack most compounds, so beside those a word of grammar is enough.
    is_covered = (listed[:, best] > 0).mean() >= _COVERAGE or (
        listed[:, best].max() >= _GRAMMAR and (listed[:, best] > 0).sum() == listed.any(axis=1).sum()
    )
    is_clear = scores[best] - scores[second] >= _MARGIN and is_covered
    return table.languages[best] if is_clear else None


def _word_scores(
    table: _Table, spellings: dict[str, str], listed: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each word and language, the logarithm of how likely the word is, up to a constant."""
    scores = np.maximum(listed, _UNLISTED)
    unknown = listed.max(axis=1) == 0
    endings = [f"-{word[-_ENDING:]}" for word, rare in zip(spellings, unknown, strict=True) if rare]
    scores[unknown] = table.rows(endings)
    scores[[len(word) == 1 and word.isascii() for word in spellings]] *= 0.5
    if "en" in table.languages:
        column = table.languages.index("en")
        english = listed[:, column]
        scores = np.maximum(scores, english[:, None] - _BORROWED)
        capitals = np.array([word[0].isupper() for word in spellings.values()])
        highest = listed.max(axis=1)
        names = capitals & (english > 0) & (english < highest) & (highest < _GRAMMAR)
        if _ENGLISH_PROSE.intersection(spellings.values()):
            names |= capitals & (english < highest)
        scores[names] *= 0.25
        scores[[word in _ENGLISH_PROSE for word in spellings.values()], column] += 2 * _BORROWED
    return scores


@cache
def _table(script: str) -> _Table:
    languages = [language for language in listed_languages() if script in scripts_of(language)]
    keys, frequencies = [], []
    for language in languages:
        words, listed = read_list(language, "small")
        endings = Counter(word[-_ENDING:] for word in words if len(word) > _ENDING + 1)
        keys.append(word_keys([*words, *(f"-{ending}" for ending in endings)]))
        shares = np.log10(1 + np.array(list(endings.values())) * 40_000 / len(words))
        frequencies.append(np.concatenate([listed, shares], dtype=np.float16))
    columns = np.arange(len(languages), dtype=np.uint8).repeat(list(map(len, keys)))
    order = np.argsort(all_keys := np.concatenate(keys))
    return _Table(languages, all_keys[order], columns[order], np.concatenate(frequencies)[order])
