"""The tags that the site gives to texts like this one, by its text model."""

from functools import lru_cache

import numpy as np

from app.classifiers.text_model import word_counts
from app.language.phrases import label_key
from app.runtime.arrays import Floats, Ints
from app.signals.form_text import description_text, headline, text_language
from app.signals.query import Query, Scored, once, top
from app.signals.reasons import Reason
from app.signals.subjects import MENTION, long_text, meaning, mentions

_COMPARED = 400
"""The model's best tags, which are also compared with the text itself."""
_MEANING = 0.8
_ORDINARY_MEANING = 0.15
_label_key = lru_cache(20_000)(label_key)
_word_counts = lru_cache(16)(word_counts)


def counted_words(query: Query) -> bytes:
    title = headline(query)
    return _word_counts(f"{title}\n{title}\n{description_text(query)}", long_text(query))


def predicted(query: Query) -> tuple[Ints, Floats]:
    """Tag ids, with the model's estimate of each one's chance, which may pass 0 or 1."""
    view, model = query.view, query.text.text_model
    if model and model.only_for in (None, view.viewer) and (counts := counted_words(query)):
        used, rows = view.rows_of(model.ids)
        if len(used):
            return view.votes(rows, model.weights(counts, used, view.is_own(rows), view.is_known(rows)))
    return np.zeros(0, int), np.zeros(0)


@once
def learned(query: Query) -> Scored:
    view, (tags, estimates) = query.view, predicted(query)
    if not len(tags):
        return Scored()
    kept = view.best_tags(tags, estimates + 1, _COMPARED)
    tags, estimates, names = tags[kept], estimates[kept], view.lexicon.names(tags[kept])
    found = mentions(query, language := text_language(query))
    times = np.log1p([found.count(_label_key(name, language)) for name in names])
    cosines = np.full(len(names), _ORDINARY_MEANING)
    if (tagger := query.text.tagger) and (direction := meaning(query)) is not None:
        cosines = np.array(list(map(tagger.vector, names))) @ direction
    scores = estimates + _MEANING * (cosines - _ORDINARY_MEANING + MENTION * times)
    return top(
        view,
        tags,
        np.maximum(scores, 0) / max(scores.max(), 1),
        lambda _: Reason("learned"),
        estimate=estimates.clip(-0.5),
        meaning=cosines,
        mentions=times,
    )
