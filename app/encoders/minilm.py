"""Multilingual MiniLM on ONNX Runtime: texts of fifty languages in one vector space."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor

from app.encoders.base import unit_rows
from app.encoders.minilm_files import DEFAULT_TEXT_MODEL, DIMENSIONS, MOST_TOKENS, RECIPE, TOKENIZER
from app.encoders.model_cache import converted
from app.encoders.session import Session
from app.runtime.arrays import Floats, Ints
from app.runtime.batches import batches

_START, _END, _UNKNOWN = 0, 2, 3
_TOKENS_AT_ONCE = 512


class Tokens(NamedTuple):
    ids: list[int]
    offsets: Ints
    """Where each token starts and ends in the text, without the space before it."""


class TextEncoder:
    """Its table of 250,000 tokens stays on disk, and only the rows in use are read. Threads may share it."""

    def __init__(self, source: str = DEFAULT_TEXT_MODEL, progress: bool = False) -> None:
        folder = converted(RECIPE, source, progress=progress)
        self._lower, self._upper = Session(folder / "lower.onnx"), Session(folder / "upper.onnx")
        self._tokenizer = SentencePieceProcessor(str(folder / TOKENIZER))
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")

    def tokens(self, text: str, most: int = MOST_TOKENS) -> Tokens:
        """The text's first tokens, between the two that mark its ends."""
        pieces = self._tokenizer.encode(text[: 16 * most], out_type="offset_mapping")
        # The model numbers the tokenizer's pieces from 1, but for the unknown one.
        ids = [piece + 1 if piece else _UNKNOWN for piece in pieces["ids"][: most - 2]]
        offsets = [(end - len(text[start:end].lstrip()), end) for start, end in pieces["offsets"][: most - 2]]
        last = offsets[-1][1] if offsets else 0
        return Tokens([_START, *ids, _END], np.array([(0, 0), *offsets, (last, last)]))

    def shared_states(self, ids: Sequence[Sequence[int]]) -> Floats:
        """For texts of one length, each token's state after the shared layers."""
        return self._lower.batch(self._tokens[np.array(ids)] + self._positions[: len(ids[0])])

    def final_states(self, shared: Floats) -> Floats:
        """The mean of a text's final states is its vector."""
        return self._upper.batch(shared)

    def embed(self, texts: Sequence[str]) -> Floats:
        """A float32 row of unit length for each text. What lies past 126 tokens is not read."""
        ids = [self.tokens(text).ids for text in texts]
        by_length = defaultdict(list)
        for row, one in enumerate(ids):
            by_length[len(one)].append(row)
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for length, alike in by_length.items():
            for rows in batches(alike, _TOKENS_AT_ONCE // length):
                vectors[rows] = self.final_states(self.shared_states([ids[row] for row in rows])).mean(axis=1)
        return unit_rows(vectors)
