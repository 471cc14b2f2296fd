"""Which starter topics a text is about: logistic regression over its meaning and the terms in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from app.encoders.base import unit_rows
from app.runtime.arrays import Floats, Ints
from app.vocabulary.starter import starter_terms, starter_topics
from app.vocabulary.thesaurus import Mention

SHIPPED = Path(__file__).parent / "topics.npz"

# Tuned by leaving out one model-written example at a time.
_CENTROID_SHARPNESS, _CUE_SHARPNESS, _EXAMPLE_SHARPNESS = 12, 8, 14
_LEAST_EVIDENCE = 0.02
_KINDS = _NAMED, _NARROWER, _CUED = range(3)


class TopicText(NamedTuple):
    """What is known of a text."""

    mentions: Sequence[tuple[Mention, float]]
    """Each with the chance that its phrase is a tag."""
    vectors: Floats | None
    """Of the whole text and of its likeliest tag, if the text encoder is at hand."""


@cache
def topic_rows() -> dict[str, int]:
    return {key: row for row, key in enumerate(starter_topics())}


def topics_of_term(key: str) -> list[int]:
    """The rows of the term, if it is a topic, and else of the topics right above it."""
    rows = topic_rows()
    return [
        rows[one] for one in ([key] if key in rows else starter_terms().terms[key].broader) if one in rows
    ]


@cache
def _above() -> Floats:
    """1 where the column's topic is one or two steps above the row's."""
    rows = topic_rows()
    steps = np.zeros((len(rows), len(rows)), np.float32)
    for key, term in starter_topics().items():
        steps[rows[key], [rows[broader] for broader in term.broader]] = 1
    return np.minimum(steps + steps @ steps, 1)


def speaks_for(term: str, topic: str) -> bool:
    """Whether a mention of the term is evidence for the topic."""
    rows, row = topics_of_term(term), topic_rows()[topic]
    return row in rows or bool(_above()[rows, row].any())


def _mentioned(mentions: Sequence[tuple[Mention, float]]) -> tuple[Floats, Floats]:
    """For each kind of mention and each topic: its likeliest phrase's chance, and whether it has one."""
    chances = np.zeros((len(_KINDS), len(topic_rows())), np.float32)
    for mention, chance in mentions:
        kind = _CUED if mention.is_cue else _NAMED if mention.key in topic_rows() else _NARROWER
        rows = topics_of_term(mention.key)
        chances[kind, rows] = np.maximum(chances[kind, rows], max(chance, 1e-3))
    return chances, np.sign(chances)


def _raised(values: Floats) -> Floats:
    """For each row and topic, the highest value among the topics below it."""
    held = np.flatnonzero(values.any(axis=0))
    raised: Floats = (values[:, held, None] * _above()[held]).max(axis=1, initial=0)
    return raised


@dataclass(frozen=True)
class TopicModel:
    centre: Floats
    """The mean text vector, which all others have had taken off."""
    cues: Floats
    """The vectors of each topic's English cues and narrower terms, one topic after another."""
    first_cues: Ints
    centroids: Floats
    examples: Floats
    example_topics: Ints
    """Pairs of an example and a topic that it is tagged with."""
    weights: Floats
    word_weights: Floats
    """For a text without vectors."""

    def evidence(self, text: TopicText, left_out: int | None = None) -> tuple[Ints, Floats]:
        """The topics that anything speaks for, and a row of features for each."""
        chances, present = _mentioned(text.mentions)
        examples, topics = self.example_topics
        uses = np.log(np.bincount(topics, minlength=len(self.centroids)) + 2)
        words = np.vstack([chances, present])
        if text.vectors is None:
            support = features = np.vstack([words, _raised(words)])
        else:
            vectors = unit_rows(text.vectors - self.centre)
            central = vectors @ self.centroids.T
            nearest = np.maximum.reduceat(self.cues @ vectors.T, self.first_cues).T
            shares = softmax(_CENTROID_SHARPNESS * central + _CUE_SHARPNESS * nearest, axis=1)
            likeness = self.examples @ vectors[0]
            if left_out is not None:
                likeness[left_out] = -1
            votes = np.bincount(topics, softmax(_EXAMPLE_SHARPNESS * likeness)[examples], len(uses))[None]
            words = np.vstack([words, present * central[0].clip(0)])
            meanings = np.vstack([shares, votes])
            support = np.vstack([words, _raised(words), meanings, meanings @ _above()])
            features = np.vstack([support, central, nearest, central - central.max(axis=1, keepdims=True)])
        rows = np.flatnonzero(support.max(axis=0) >= _LEAST_EVIDENCE)
        columns = [features[:, rows], np.sqrt(support[:, rows]), uses[rows], np.ones(len(rows))]
        return rows, np.vstack(columns).T

    def chances(self, text: TopicText) -> dict[str, float]:
        """By a topic's key, the chance that a careful uploader takes it as a tag."""
        rows, features = self.evidence(text)
        keys = list(topic_rows())
        chances = expit(features @ (self.word_weights if text.vectors is None else self.weights))
        return dict(zip((keys[row] for row in rows.tolist()), chances.tolist(), strict=True))

    def save(self, path: Path) -> None:
        """The two large tables are stored in 8 bits."""
        rounded: dict[str, Any] = {name: _rounded(getattr(self, name)) for name in ("cues", "examples")}
        np.savez_compressed(path, keys=list(topic_rows()), **(vars(self) | rounded))


def _rounded(vectors: Floats) -> Ints:
    rounded: Ints = np.rint(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 63).astype(np.int8)
    return rounded


@cache
def shipped_topics() -> TopicModel:
    with np.load(SHIPPED) as stored:
        arrays: dict[str, Any] = {name: values for name, values in stored.items() if name != "keys"}
    for name in ("cues", "examples"):
        arrays[name] = unit_rows(arrays[name].astype(np.float32))
    return TopicModel(**arrays)
