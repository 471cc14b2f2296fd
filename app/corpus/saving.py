"""A corpus on disk. Its arrays are mapped when it is loaded, so processes share them."""

import pickle
from itertools import count
from pathlib import Path

import numpy as np

from app.corpus.corpus import Corpus

FORMAT = 2
"""Raise this when a corpus's attributes change, or how its tags are folded or its text is split."""
_LEAST_MAPPED = 50 << 20  # bytes; a smaller array is loaded, so that no request waits for the disk
_PICKLE = "corpus.pickle"


def save(corpus: Corpus, folder: Path) -> None:
    """Each large array gets a file of its own, so that it is unmapped once a write has replaced it."""
    numbers = count()

    def is_left_in(array: pickle.PickleBuffer) -> bool:
        if array.raw().nbytes < _LEAST_MAPPED:
            return True
        (folder / f"{next(numbers)}.array").write_bytes(array)
        return False

    with (folder / _PICKLE).open("wb") as file:
        pickle.dump(corpus, file, protocol=5, buffer_callback=is_left_in)


def load(folder: Path) -> Corpus:
    arrays = (np.memmap(folder / f"{number}.array", mode="c") for number in count())
    with (folder / _PICKLE).open("rb") as file:
        corpus: Corpus = pickle.load(file, buffers=arrays)
    return corpus
