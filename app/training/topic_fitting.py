"""Fits the model of the starter topics to the model-written examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from app.encoders.base import unit_rows
from app.encoders.minilm import TextEncoder
from app.language.cleaning import clean_description, clean_title
from app.runtime.arrays import Floats
from app.tagger.analysis import analyse
from app.tagger.examples import Example, read_examples
from app.tagger.tagger import Tagger
from app.vocabulary.starter import starter_terms, starter_topics
from app.vocabulary.topic_model import TopicModel, TopicText, topic_rows, topics_of_term

_LABEL_SHARE = 0.5
"""The weight of a topic's labels in its centroid, beside that of its cues."""
_RIDGE = 0.1


def _text(example: Example, tagger: Tagger | None) -> TopicText:
    title, description = clean_title(example.title), clean_description(example.description)
    return analyse(title, description, example.language, tagger).for_topics


def topics_of(example: Example) -> list[int]:
    keys = {key for tag in example.tags for key in starter_terms().named(tag, example.language)}
    return sorted(topic_rows()[key] for key in keys if key in topic_rows())


def _unfitted(encoder: TextEncoder, examples: Floats, tagged: Sequence[list[int]]) -> TopicModel:
    terms = starter_terms().terms
    cues = [(row, cue) for key, row in topic_rows().items() for cue in terms[key].cues["en"]]
    cues = sorted(cues + [(row, term.tag) for key, term in terms.items() for row in topics_of_term(key)])
    vectors = encoder.embed([cue for _, cue in cues])
    centre = (vectors.mean(axis=0) + examples.mean(axis=0)) / 2
    vectors = unit_rows(vectors - centre)
    firsts = np.searchsorted([row for row, _ in cues], np.arange(len(topic_rows())))
    labels = [[names[0] for names in terms[key].labels.values()] for key in starter_topics()]
    named = unit_rows(np.array([encoder.embed(names).mean(axis=0) for names in labels]) - centre)
    centroids = unit_rows(unit_rows(np.add.reduceat(vectors, firsts)) + _LABEL_SHARE * named)
    pairs = np.array([(example, row) for example, rows in enumerate(tagged) for row in rows]).T
    return TopicModel(
        centre, vectors, firsts, centroids, unit_rows(examples - centre), pairs, *np.zeros((2, 0))
    )


def _weights(model: TopicModel, texts: Sequence[TopicText], tagged: Sequence[list[int]]) -> Floats:
    """Newton's method. No example is its own neighbour."""
    evidence = [model.evidence(text, left_out=at) for at, text in enumerate(texts)]
    table = np.vstack([features for _, features in evidence])
    taken = np.concatenate(
        [np.isin(rows, topics) for (rows, _), topics in zip(evidence, tagged, strict=True)]
    )
    weights = np.zeros(table.shape[1])
    for _ in range(15):
        chances = expit(table @ weights)
        curvature = table.T * (chances * (1 - chances)) @ table + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, table.T @ (taken - chances) - _RIDGE * weights)
    return weights


def fit_topics(tagger: Tagger) -> TopicModel:
    examples = [
        one for one in read_examples() if not one.is_for_ranker and one.language in starter_terms().languages
    ]
    read = [(one, text) for one in examples if (text := _text(one, tagger)).vectors is not None]
    texts, tagged = [text for _, text in read], [topics_of(one) for one, _ in read]
    vectors = np.array([text.vectors[0] for text in texts if text.vectors is not None])
    model = _unfitted(tagger.encoder, vectors, tagged)
    word_weights = _weights(model, [_text(one, None) for one, _ in read], tagged)
    return replace(model, weights=_weights(model, texts, tagged), word_weights=word_weights)
