"""When two spellings are the same tag."""

import re
import unicodedata
from collections.abc import Iterable

LONGEST_TAG = 500
"""Characters."""
_SECOND_DOT = re.compile("(?<=i)\u0307+")
"""Case folding leaves it of the Turkish İ."""


def fold(tag: str) -> str:
    """The form in which tags match: NFKC, case-folded, single spaces, no leading `#`."""
    folded = " ".join(unicodedata.normalize("NFKC", tag).casefold().split()).lstrip("# ")
    return _SECOND_DOT.sub("", folded) if "\u0307" in folded else folded


def distinct(tags: Iterable[str]) -> dict[str, str]:
    """Each folded tag with its first spelling, in order and without empty ones."""
    spellings: dict[str, str] = {}
    for tag in tags:
        if folded := fold(tag):
            spellings.setdefault(folded, " ".join(tag.split()).lstrip("# "))
    return spellings


def other_than(tags: Iterable[str], others: Iterable[str]) -> list[str]:
    """The tags that match none of the others."""
    folded = set(map(fold, others))
    return [tag for tag in tags if fold(tag) not in folded]


def unaccented(tag: str) -> str:
    """A folded tag without the accents that people skip when they type."""
    if tag.isascii():
        return tag
    return "".join(c for c in unicodedata.normalize("NFKD", tag) if not "\u0300" <= c <= "\u036f")
