"""Runs the shipped tagger on ONNX Runtime."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit

from app.encoders.base import unit_rows
from app.encoders.minilm import TextEncoder
from app.encoders.session import Session
from app.runtime.arrays import Floats, Ints
from app.tagger.network import LONGEST_SPAN, MOST_TOKENS, SHIPPED_HEAD, SHIPPED_LAYERS, span_log_odds


@cache
def _head() -> dict[str, Floats]:
    with np.load(SHIPPED_HEAD) as stored:
        return dict(stored)


@dataclass(frozen=True)
class EncodedText:
    """The start of a text, with a row for each token."""

    offsets: Ints
    tagger_states: Floats
    vector: Floats
    """What the text means."""

    def chances(self, starts: Ints, ends: Ints) -> Floats:
        """For each stretch of characters, a row with its `TAKEN` and its `CAREFUL` chance of being a tag.

        The row is NaN where the stretch lies past what was read, or begins or ends inside a token.
        """
        inner = self.offsets[1:-1]
        first = np.minimum(inner[:, 1].searchsorted(starts, "right") + 1, len(inner))
        last = np.maximum(inner[:, 0].searchsorted(ends), first)
        is_whole = (self.offsets[first, 0] == starts) & (self.offsets[last, 1] == ends)
        read = is_whole & (last - first < LONGEST_SPAN)
        chances = np.full((len(starts), 2), np.nan, np.float32)
        chances[read] = expit(span_log_odds(_head(), self.tagger_states, first[read], last[read]))
        return chances


class Tagger:
    """Threads may share it."""

    def __init__(self, encoder: TextEncoder) -> None:
        self.encoder = encoder
        self._layers = Session(SHIPPED_LAYERS)
        self.encode = lru_cache(32)(self._encode)
        self.vector = lru_cache(10_000)(self._vector)
        """What a tag means."""

    def _encode(self, text: str) -> EncodedText:
        tokens = self.encoder.tokens(text, MOST_TOKENS)
        shared = self.encoder.shared_states([tokens.ids])
        vector = unit_rows(self.encoder.final_states(shared).mean(axis=1))[0]
        return EncodedText(tokens.offsets, self._layers(shared), vector)

    def _vector(self, tag: str) -> Floats:
        vector: Floats = self.encoder.embed([tag])[0]
        return vector
