"""Finds listed words and phrases inside tags, however they are accented, punctuated or spaced."""

import unicodedata
from collections.abc import Iterable, Sequence

import regex

from app.language.tags import unaccented

_IGNORABLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_PIECE = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|\p{{N}}+|[\p{{S}}#*]", regex.V1
)


def plain(folded: str, invisible: str = "") -> str:
    """Without accents, and with `invisible` for each character that is."""
    if folded.isascii():
        return folded
    return unicodedata.normalize("NFC", unaccented(_IGNORABLE.sub(invisible, folded)))


def pieces(text: str) -> tuple[str, ...]:
    """Words, numbers and symbols. Where spaces do not mark the words, each character is a piece."""
    return tuple(_PIECE.findall(text) or text.split())


class PhraseList:
    """Entries and tags are folded."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._phrases = {pieces(plain(entry) or entry) for entry in entries} - {()}
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def is_in(self, tag: str) -> bool:
        """An invisible character may split a word, or stand for a space."""
        readings = {plain(tag) or tag, plain(tag, " ")} if self._phrases else ()
        return any(self.is_among(pieces(reading)) for reading in readings)

    def is_among(self, found: Sequence[str]) -> bool:
        return any(
            tuple(found[start : start + length]) in self._phrases
            for start, piece in enumerate(found)
            for length in self._lengths.get(piece, ())
        )
