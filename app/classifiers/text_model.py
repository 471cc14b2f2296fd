"""From a video's text to the site's tags, by kernel ridge regression.

Its prediction is a weighted sum of the tags of the videos that it was fitted to. It gives only those weights,
and holds no tags: the caller reads them as they are now, and as far as the uploader may see them.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, lapack

from app.corpus.video import Audience
from app.corpus.view import COMMON
from app.language.tags import fold
from app.language.text import hashes, words
from app.runtime.arrays import Floats, Ints, Mask

MOST_VIDEOS = 4_000
"""The newest are used. Memory grows with the square of their number, to 64 MB."""
_STEM = 6
"""A word's first letters stand for all its forms, in any language."""
_COMMONEST = 0.3
"""A word that a greater share of the videos have says nothing."""
_DRIFT, _DRIFT_VIDEOS = 0.1, 600
"""Videos that are close in time share tags whatever their text, and more so if one account made them."""
_RIDGE = 1.0
_MOST_LEFT_OUT = 200
_COUNTED = np.dtype([("word", "<u4"), ("count", "u1")])


def word_counts(written: str, spoken: str) -> bytes:
    """All that the model reads of a video, as it is stored. A hash's last bit tells the two texts apart."""
    parts = []
    for bit, text in enumerate((written, spoken)):
        counts = Counter(word[:_STEM] for word in words(fold(text)))
        part = np.empty(len(counts), _COUNTED)
        part["word"] = hashes(counts) & ~1 | bit
        part["count"] = np.minimum(np.fromiter(counts.values(), int), 255)
        parts.append(part)
    return np.concatenate(parts).tobytes()


class CountedVideo(NamedTuple):
    id: str
    owner: str
    audience: Audience
    counts: bytes


class _Words(NamedTuple):
    hashes: Ints
    rarity: Floats
    is_lent: Mask
    """Whether a public video has the word, or those of several uploaders do."""
    postings: sparse.csr_array
    """A row for each word, a column for each video."""


class TextModel:
    def __init__(self, videos: Sequence[CountedVideo], only_for: str | None = None) -> None:
        """Takes the videos oldest first. If some are private, it is `only_for` their owner."""
        self.videos, self.only_for = videos, only_for
        self.ids = [video.id for video in videos]
        self._owners = np.unique([video.owner for video in videos], return_inverse=True)[1]

    @classmethod
    def of(cls, videos: Sequence[CountedVideo]) -> "TextModel | None":
        """Private videos are left out, unless one account has all the videos."""
        shared = [video for video in videos if video.audience >= Audience.UNSTATED]
        if len(shared) < len(videos) and len({video.owner for video in videos}) == 1:
            return cls(videos, videos[0].owner)
        return cls(shared) if shared else None

    @cached_property
    def _words(self) -> _Words:
        each = [np.frombuffer(video.counts, _COUNTED) for video in self.videos]
        counted, videos = np.concatenate(each), np.arange(len(each)).repeat(list(map(len, each)))
        distinct, word, holders = np.unique(counted["word"], return_inverse=True, return_counts=True)
        rarity = np.log((len(each) + 1) / holders) * (holders <= max(_COMMONEST * len(each), 10))
        weights = _unit_weights(counted, rarity[word], videos)
        is_public = np.array([video.audience == Audience.PUBLIC for video in self.videos])
        uploaders = np.bincount(np.unique(word * len(each) + self._owners[videos]) // len(each))
        is_lent = (uploaders >= COMMON) | (np.bincount(word, is_public[videos]) > 0)
        postings = sparse.csr_array((weights, (word, videos)), (len(distinct), len(each)))
        postings.eliminate_zeros()
        return _Words(distinct, rarity, is_lent, postings)

    @cached_property
    def _whitening(self) -> Floats:
        """The inverse of the kernel's Cholesky factor. Its top left corner is that of older videos."""
        postings, size = self._words.postings, len(self.videos)
        holders = np.diff(postings.indptr)
        frequent = postings[np.flatnonzero(holders > size / 25)].toarray()
        rare = postings[np.flatnonzero(holders <= size / 25)]
        kernel = frequent.T @ frequent
        for row, owner in enumerate(self._owners):
            kernel[row] += _drift(np.abs(np.arange(size) - row), self._owners == owner)
        kernel += (rare.T @ rare).toarray()
        kernel[np.diag_indices(size)] += _RIDGE
        factor = cholesky(kernel, lower=True, overwrite_a=True, check_finite=False)
        inverse: Floats = lapack.strtri(factor, lower=True, overwrite_c=True)[0]
        return inverse

    def prepare(self) -> None:
        """Do now what the first request would wait for."""
        self._whitening  # noqa: B018

    def weights(self, counts: bytes, used: Ints, is_own: Mask, is_known: Mask) -> Floats:
        """Of the videos at the rising positions `used`, as if the model had been fitted to them alone.

        A video that the uploader may not know is compared only by the words that the site lends.
        """
        known, counted, size = self._words, np.frombuffer(counts, _COUNTED), int(used[-1]) + 1
        at = known.hashes.searchsorted(counted["word"]).clip(max=len(known.hashes) - 1)
        at, counted = at[found := known.hashes[at] == counted["word"]], counted[found]
        weights, postings = (
            _unit_weights(counted, known.rarity[at], np.zeros(len(at), int)),
            known.postings[at],
        )
        likeness = (weights @ postings)[used]
        if not is_known.all():
            lent = _unit_weights(counted, (known.rarity * known.is_lent)[at], np.zeros(len(at), int))
            likeness = np.where(is_known, likeness, (lent @ postings)[used])
        kernel = np.zeros(size, np.float32)
        kernel[used] = likeness + _drift(size - used, is_own)
        whitening = self._whitening[:size, :size]
        whitened = whitening @ kernel
        if 0 < size - len(used) <= _MOST_LEFT_OUT:  # projecting their columns out equals a fit without them
            left_out = whitening[:, np.setdiff1d(np.arange(size), used)]
            whitened -= left_out @ np.linalg.solve(left_out.T @ left_out, left_out.T @ whitened)
        shares: Floats = (whitened @ whitening)[used]
        return shares


def _unit_weights(counted: np.ndarray, rarity: Floats, videos: Ints) -> Floats:
    """TF-IDF, of unit length within each of a video's two texts."""
    weights = (1 + np.log(counted["count"].astype(np.float32))) * rarity
    texts = 2 * videos + (counted["word"] & 1).astype(int)
    unit: Floats = (weights / (np.sqrt(np.bincount(texts, weights**2))[texts] + 1e-9)).astype(np.float32)
    return unit


def _drift(videos_apart: Ints, is_same_account: Mask) -> Floats:
    likeness: Floats = _DRIFT * (1 + is_same_account) * np.exp(-videos_apart / _DRIFT_VIDEOS)
    return likeness
