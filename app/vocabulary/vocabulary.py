"""The starter vocabulary: terms with text vectors, matched against a video's keyframes."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from app.encoders.base import unit_rows
from app.errors import Conflict
from app.index.matches import TagMatch
from app.language.tags import fold
from app.runtime.arrays import Floats, Ints
from app.vocabulary.background import correction
from app.vocabulary.evidence import Evidence, are_safe, best, chance, over_scenes
from app.vocabulary.wordlist import Term

SHIPPED = Path(__file__).parent / "starter.npz"

MAX_TAGS = 30
MAX_OF_A_SCENE = 20
CANDIDATES = 80
# In units of evidence, and tuned as docs/vocabulary.md says.
EVERYDAY_BONUS = 1.0
EXTRA_WORD_PENALTY = 0.5
REPEATED_WORD_PENALTY = 1.0
SYNONYM_PENALTY = 1.0
SYNONYM_COSINE = 0.5
INHERITED_SHARE = 0.7
"""How far a broader term rises towards its best narrower one."""
RIVALRY = 0.4
"""The share of its distance behind the best term that a term loses: a cockatoo is no pelican."""
MIN_STRENGTH = 0.1


class Vocabulary:
    def __init__(self, space: str, terms: Sequence[Term], vectors: Floats, own: int = 0) -> None:
        """`vectors` holds a unit row for each term, from the encoder that `space` names.

        The last terms, `own` in number, are the operator's.
        """
        self._own = own
        self.space, self.terms, self.vectors = space, tuple(terms), vectors
        self._rows = {fold(term.tag): row for row, term in enumerate(terms)}
        self._probes = correction(space).probes(vectors)
        self._words = [_stems(tag) for tag in self._rows]
        self._priors = np.array([_prior(term) for term in terms], np.float32)
        self._broader = [[self._rows[tag] for tag in term.broader if tag in self._rows] for term in terms]

    @classmethod
    def shipped(cls) -> "Vocabulary":
        return cls.load(SHIPPED)

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        with np.load(path) as stored:
            space, rows = json.loads(stored["terms"].item())
            vectors = unit_rows(stored["steps"] * stored["step"] + stored["centre"])
        terms = [Term(tag, looks, tuple(broader), everyday) for tag, looks, broader, everyday in rows]
        return cls(space, terms, vectors)

    def save(self, path: Path) -> None:
        """Vectors are stored in 8 bits, as steps from their mean, which holds most of their length."""
        centre = self.vectors.mean(axis=0)
        step = np.abs(self.vectors - centre).max(axis=1, keepdims=True).clip(1e-9) / 127
        steps = np.rint((self.vectors - centre) / step).astype(np.int8)
        terms = json.dumps([self.space, [astuple(term)[:4] for term in self.terms]]).encode()
        draft = path.with_name(f"{path.name}.partial")
        with draft.open("wb") as file:
            np.savez_compressed(file, terms=terms, centre=centre, step=step, steps=steps)
        draft.replace(path)

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        """The terms of both. Where both have a term, `other` defines it."""
        if other.space != self.space:
            raise Conflict(f"One vocabulary is for {self.space}, the other for {other.space}. Rebuild one.")
        kept = [row for tag, row in self._rows.items() if tag not in other._rows]
        terms = [*(self.terms[row] for row in kept), *other.terms]
        own = len(other.terms) + sum(row >= len(self.terms) - self._own for row in kept)
        return Vocabulary(self.space, terms, np.vstack([self.vectors[kept], other.vectors]), own)

    def match(self, vectors: Floats) -> list[TagMatch]:
        """The terms that fit one video's keyframe vectors, best first.

        The operator's are chosen once more among themselves, so that no starter term takes the place of one.
        """
        found = self._match(vectors, 0)
        if self._own:
            found = list({seen.tag: seen for seen in [*found, *self._match(vectors, -self._own)]}.values())
        return sorted(found, key=lambda seen: -seen.strength)

    def _match(self, vectors: Floats, first: int) -> list[TagMatch]:
        found = over_scenes(self._probes, vectors, self.space, partial(self._match_scene, first))
        return [seen for seen in found if seen.strength >= MIN_STRENGTH][:MAX_TAGS]

    def _match_scene(self, first: int, evidence: Evidence) -> list[TagMatch]:
        scores = self._with_broader(evidence.scores) + self._priors
        scores -= RIVALRY * (scores.max() - scores)
        rows = best(scores[first:], CANDIDATES) + first % len(scores)
        rows = rows[are_safe([self.terms[row].tag for row in rows], evidence.scores[rows])]
        return [
            TagMatch(self.terms[row].tag, strength, int(evidence.keyframes[row]))
            for row, strength in islice(self._varied(rows, scores[rows]), MAX_OF_A_SCENE)
        ]

    def _with_broader(self, scores: Floats) -> Floats:
        """A dunk speaks for basketball, but only as far as the pictures agree."""
        raised = scores.copy()
        for row in best(scores, CANDIDATES):
            for broader in self._broader[row]:
                inherited = scores[broader] + INHERITED_SHARE * (scores[row] - scores[broader])
                raised[broader] = max(raised[broader], inherited)
        return raised

    def _varied(self, rows: Ints, scores: Floats) -> Iterator[tuple[int, float]]:
        """Rows and strengths, best first. Each one taken weakens those that say the same again."""
        meanings = unit_rows(self._probes[rows])
        overlap = ((meanings @ meanings.T - SYNONYM_COSINE) / (1 - SYNONYM_COSINE)).clip(0)
        words = [self._words[row] for row in rows]
        while (strength := float(chance(scores).max(initial=0))) >= MIN_STRENGTH:
            taken = int(scores.argmax())
            yield int(rows[taken]), strength
            repeats = np.array([not words[taken].isdisjoint(others) for others in words])
            scores = scores - SYNONYM_PENALTY * overlap[taken] - REPEATED_WORD_PENALTY * repeats
            scores[taken] = -np.inf


def _prior(term: Term) -> float:
    """People tag with short, everyday words."""
    return EVERYDAY_BONUS * term.everyday - EXTRA_WORD_PENALTY * (" " in term.tag)


def _stems(tag: str) -> frozenset[str]:
    """Equal for "dance", "dancers" and "dancing"."""
    return frozenset(re.sub(r"(?<=...)(ing|ers?|es?|s)$", "", word) for word in tag.split())
