"""Turns word lists into a vocabulary."""

from collections.abc import Callable, Sequence
from pathlib import Path

from app.arrays import Floats
from app.vocabulary.site_tags import tag_vectors
from app.vocabulary.vocabulary import Vocabulary
from app.vocabulary.wordlist import read_terms


def build(files: Sequence[Path], embed: Callable[[Sequence[str]], Floats], space: str) -> Vocabulary:
    terms = read_terms(files)
    return Vocabulary(space, tuple(terms), tag_vectors([term.looks for term in terms], embed))
