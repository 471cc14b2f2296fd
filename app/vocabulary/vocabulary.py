"""The starter vocabulary: terms with text vectors, matched against a video's keyframes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.arrays import Floats
from app.gallery.sighting import Seen
from app.vocabulary.site_tags import match_tags
from app.vocabulary.wordlist import Term

SHIPPED = Path(__file__).parent / "starter.npz"


@dataclass(frozen=True)
class Vocabulary:
    space: str
    terms: tuple[Term, ...]
    vectors: Floats

    @classmethod
    def shipped(cls) -> "Vocabulary":
        return cls.load(SHIPPED)

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        with np.load(path) as stored:
            terms = tuple(Term(tag, tag, (), False) for tag in stored["tags"].tolist())
            return cls(str(stored["space"]), terms, stored["vectors"].astype(np.float32))

    def save(self, path: Path) -> None:
        tags = [term.tag for term in self.terms]
        with path.open("wb") as file:
            np.savez_compressed(file, space=self.space, tags=tags, vectors=self.vectors.astype(np.float16))

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(self.space, self.terms + other.terms, np.vstack([self.vectors, other.vectors]))

    def match(self, vectors: Floats) -> list[Seen]:
        return match_tags([term.tag for term in self.terms], self.vectors, vectors, limit=20)
