"""Korean words, apart from the particles and endings that are written onto them."""

import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any

_NOUNS = ("NNG", "NNP")
_AFTER_A_NOUN = ("J", "VCP", "XSV", "XSA")
"""Particles, the copula, and the 하다 that makes a verb, in the Sejong tag set."""
_GRAMMAR = (*_AFTER_A_NOUN, "NP", "MAJ", "VX")


@cache
def _tagger() -> Any:
    import mecab_ko

    return mecab_ko.Tagger()


def split_korean(written: str) -> list[tuple[str, bool]]:
    """The words of what stands between two spaces, each with whether it is a function word."""
    composed = unicodedata.normalize("NFC", written)
    if composed.endswith("의"):  # the analyser sees a genitive only if a noun follows
        lines = _tagger().parse(f"{composed} 사람").splitlines()[:-2]
    else:
        lines = _tagger().parse(composed).splitlines()[:-1]
    morphemes = [
        (text, features.partition(",")[0]) for text, features in (line.split("\t") for line in lines)
    ]
    if "".join(text for text, _ in morphemes) != composed:
        return [(written, False)]
    stem = _stem_length([tag for _, tag in morphemes])
    words = [(word, morphemes[0][1].startswith(_GRAMMAR) and stem == 1) for word in _nouns(morphemes[:stem])]
    if ending := "".join(text for text, _ in morphemes[stem:]):
        words.append((ending, True))
    if composed != written:  # as macOS writes the names of files
        words = [(unicodedata.normalize("NFD", word), is_function) for word, is_function in words]
    return words if "".join(word for word, _ in words) == written else [(written, False)]


def _stem_length(tags: list[str]) -> int:
    """A particle counts only if nothing but grammar follows it: 브이로그 is not 브이, 로 and 그."""
    length = len(tags)
    for at in range(len(tags) - 1, 0, -1):
        if tags[at].startswith(_AFTER_A_NOUN):
            length = at
        elif not tags[at].startswith(("E", "VX")):
            break
    return length


def _nouns(morphemes: list[tuple[str, str]]) -> list[str]:
    """A stem, split only between two nouns of some length, since unknown names fall into syllables."""
    words = [morphemes[0][0]]
    for pair in pairwise(morphemes):
        if all(len(text) > 1 and tag in _NOUNS for text, tag in pair):
            words.append("")
        words[-1] += pair[1][0]
    return words
