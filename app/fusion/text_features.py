"""What the tagger and the word lists say of a candidate, whichever signal proposed it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from app.corpus.ids import ranks
from app.fusion.merged import as_written
from app.language.forms import frequency
from app.language.segmenting import segmented
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.signals.form_text import analysis, term_language, text_language
from app.signals.query import Query
from app.signals.text import body_phrases, title_phrases
from app.vocabulary.starter import starter_terms

_OF_WORDS = "function_word_first", "function_word_last", "function_words", "frequency_least", "frequency_most"


@lru_cache(100_000)
def _of_words(tag: str, language: str) -> tuple[float, ...]:
    if not (words := segmented(tag, language)):
        return (0,) * len(_OF_WORDS)
    grammar = [word.is_function for word in words]
    frequencies = [frequency(word.text, language) for word in words]
    return grammar[0], grammar[-1], sum(grammar) / len(grammar), min(frequencies), max(frequencies)


def of_text(query: Query, tags: Sequence[str]) -> dict[str, Floats]:
    text, language, tags = analysis(query), text_language(query), as_written(query, tags)
    marks = [
        np.array(
            [
                (mark.taken, mark.careful) if (mark := found.get(tag)) and mark.is_read else (0, 0)
                for tag in tags
            ]
        )
        for found in (title_phrases(query), body_phrases(query))
    ]
    taken, careful = np.maximum(*marks).astype(float).T
    labels = starter_terms().folded_labels(term_language(query))
    mentioned = {fold(mention.phrase.spelling) for mention, _ in text.for_topics.mentions}
    columns = dict(zip(_OF_WORDS, np.array([_of_words(tag, language) for tag in tags], float).T, strict=True))
    return columns | {
        "taken": taken,
        "careful": careful,
        "taken_share": taken / (taken.max() + 0.01),
        "careful_share": careful / (careful.max() + 0.01),
        "taken_rank": np.where(taken > 0, ranks(taken), 100.0),
        "is_starter_label": np.fromiter(map(labels.__contains__, tags), float),
        "mentions_term": np.fromiter(map(mentioned.__contains__, tags), float),
        "has_tagger": np.full(len(tags), float(query.text.tagger is not None)),
        "is_english": np.full(len(tags), float(language == "en")),
        "hashtags": np.full(len(tags), float(text.hashtags)),
    }
