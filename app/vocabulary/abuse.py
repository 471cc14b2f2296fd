"""What marks a tag as abuse when it comes from someone else: offence, an address, or hidden characters."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from app.language.tags import fold
from app.vocabulary.phrase_list import PhraseList, pieces, plain
from app.vocabulary.wordlist import read_lines

GUARD_LISTS = Path(__file__).parent / "guard_lists"

_ADDRESS = regex.compile(
    r"""://|\bwww\b|@\w|\w\ ?@
    | [\p{L}\d]\.(?!js\b)(?:[a-z]{2}|рф|中国|한국)
    | [a-z\d]。[a-z]{2}
    | [\[({]\ ?(?:\.|dot|at)\ ?[\])}]
    | \w(?:\ ?[.,·]\ |\ \.|\ (?:dot|punkt|punto|ponto|точка)\ )(?:com|net|org|info|xyz|ru|io|example)\b
    | \d(?:[\p{Pd}\ ()./]{0,3}\d){6}""",
    regex.VERBOSE,
)
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d[-./ ][0-3]?\d"
_NO_PHONE_NUMBER = re.compile(
    rf"(?<!\d)(?<!\d\W)(?:{_YEAR}\W{{1,3}}(?:{_YEAR}|{_DAY})|{_DAY}\W{_YEAR}|[1-9]\d?(?:\W?000)+)(?!\W?\d)"
)
_NEEDED_INVISIBLES = regex.compile(
    r"""(?<=[\u0600-\u0dff\u1000-\u109f\u1780-\u17ff])[\u200c\u200d]  # Persian, Indic, Burmese, Khmer
    | (?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})
    | (?<=\p{Extended_Pictographic})[\ufe0e\ufe0f] | \ufe0f(?=\u20e3)
    | (?<=🏴)[\U000e0061-\U000e007a]{5}\U000e007f  # the flags of England, Scotland and Wales
    | (?<=\p{Han})\p{Variation_Selector}""",
    regex.VERBOSE,
)
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Co}\u2800]|[\u0300-\u036f]{3}")
_DISGUISED = regex.compile(
    r"\p{L}\*+\p{L}|\p{L}\*\*|[a-z][\p{Cyrillic}αεικνορτυχ]|[\p{Cyrillic}αεικνορτυχ][a-z]"
)
"""A starred-out word, or one that borrows lookalike letters from another alphabet."""
_LEET = str.maketrans("013457$!", "oieastsi")
_LEET_WORD = re.compile(r"[a-z][013457$!]+[a-z]|[a-z](?:[013]|\$+|55)(?![\w$])|(?<!\w)[$5][a-z]{2}")
_SPELLED_OUT = re.compile(r"(?<=\b\w)[ .\-_](?=\w\b)")
_STRETCHED = re.compile(r"(\w)\1{2,}")


class _Offensive(NamedTuple):
    phrases: PhraseList
    beginnings: tuple[str, ...]
    anywhere: re.Pattern[str]
    innocent: re.Pattern[str]


@lru_cache(maxsize=1 << 17)
def is_abusive(tag: str) -> bool:
    """Whether a folded tag holds a slur, an insult, a sexual term, an address or an invisible character."""
    if not (tag.isascii() and tag.isprintable()) and _INVISIBLE.search(_NEEDED_INVISIBLES.sub("", tag)):
        return True
    text = plain(tag)
    if _DISGUISED.search(text) or (_ADDRESS.search(text) and _ADDRESS.search(_NO_PHONE_NUMBER.sub("", text))):
        return True
    readings = {text, _SPELLED_OUT.sub("", text), _STRETCHED.sub(r"\1", text), _STRETCHED.sub(r"\1\1", text)}
    if _LEET_WORD.search(text):
        readings.add(text.translate(_LEET))
    return any(map(_offends, readings))


def _offends(text: str) -> bool:
    listed = _offensive()
    found = pieces(text := listed.innocent.sub("|", text))
    return (
        listed.phrases.is_among(found)
        or any(piece.startswith(listed.beginnings) for piece in found)
        or listed.anywhere.search(text) is not None
    )


@cache
def _offensive() -> _Offensive:
    lines = read_lines(GUARD_LISTS / "offensive.txt")
    entries = [plain(fold(entry)) for line in lines for entry in line.split(",")]
    whole = [entry for entry in entries if not entry.endswith("*") and not entry.startswith("-")]
    stems = [entry[:-1] for entry in entries if entry.endswith("*")]
    return _Offensive(
        PhraseList(whole + [f"{entry}s" for entry in whole if len(entry) > 3]),
        tuple(stem for stem in stems if not stem.startswith("*")),
        re.compile("|".join(re.escape(stem[1:]) for stem in stems if stem.startswith("*"))),
        re.compile("|".join(re.escape(entry[1:]) for entry in entries if entry.startswith("-"))),
    )
