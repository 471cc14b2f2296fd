"""What drives one user's suggestions, in plain words.

A weight alone does not say: a signal that never has anything to offer keeps its default. So each weight
is multiplied by the signal's scores for the tags that the user chose.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from app.cache.corpus import CorpusCache
from app.cache.text import text_setup
from app.corpus.view import View
from app.fusion.candidates import candidates
from app.index.matches import VisualMatches
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.signals.form_text import analyse_ahead
from app.signals.query import Query
from app.signals.registry import SIGNALS
from app.storage import extractions, suggestions, videos

SOURCES = {
    "history": "Tags used before",
    "recent": "Tags used before",
    "own-text": "Own videos with similar titles",
    "own-lookalikes": "Own videos that look alike",
    "patterns": "Own habits of turning a title into tags",
    "channel": "Followed channels",
    "title": "The title",
    "description": "The description",
    "passages": "What is said or written in the video",
    "topics": "The topic of the text",
    "subjects": "The site's terms that fit the text",
    "learned": "What the site has learned from texts",
    "similar-text": "Other people's videos with similar text",
    "cooccurrence": "Tags that often go together",
    "chosen": "Tags that often go together",
    "lookalikes": "Other people's videos that look alike",
    "seen-tags": "What the pictures show",
    "seen-companions": "What the pictures show",
    "vocabulary": "What the pictures show",
    "classifiers": "What the site has learned to recognise",
    "trend": "What is popular on the site",
}
"""Each signal's name in a profile. Signals with the same name are shown as one."""
_LEAST_SHARE = 0.03
_RANKED_AGAIN = 3


@dataclass(frozen=True)
class Driver:
    source: str
    share: float
    signals: list[str]


def of_user(corpus_cache: CorpusCache, user_id: str, weights: Floats) -> list[Driver]:
    """The strongest first."""
    with corpus_cache.current() as cached:
        trained = cached.model.uploaders.get(user_id)
    scores = trained.sums.products[:, -1] if trained else _scores_of_newest(corpus_cache, user_id)
    return _named(weights * scores)


def _scores_of_newest(corpus_cache: CorpusCache, user_id: str) -> Floats:
    """What training would have summed. Only a kept suggestion still holds an upload's visual matches."""
    with corpus_cache.site.database.read() as connection:
        newest = [video for video in videos.newest_of(connection, user_id, _RANKED_AGAIN) if video.tags]
        results = [extractions.load(connection, video.asset_id, video=video.id) for video in newest]
        confirmed = [suggestions.latest_for(connection, video.id) for video in newest]
    total, text = np.zeros(len(SIGNALS)), text_setup(corpus_cache.site.settings)
    for video, extracted in zip(newest, results, strict=True):
        analyse_ahead(video.form(), extracted, text)
    with corpus_cache.current() as cached:
        for video, extracted, suggestion in zip(newest, results, confirmed, strict=True):
            view = View(cached.corpus, user_id, without=video.id)
            visual = suggestion.visual if suggestion else VisualMatches()
            found = candidates(Query(view, video.form(), visual, extracted, text))
            chosen = set(map(fold, view.merges.applied(video.tags)))
            total += found.scores[[at for at, tag in enumerate(found.tags) if tag in chosen]].sum(axis=0)
    return total


def _named(evidence: Floats) -> list[Driver]:
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for signal, amount in zip(SIGNALS, evidence.tolist(), strict=True):
        if amount > 0:
            shares[SOURCES.get(signal, signal)][signal] = amount / float(evidence.sum())
    drivers = (Driver(source, round(sum(parts.values()), 3), [*parts]) for source, parts in shares.items())
    return sorted((one for one in drivers if one.share >= _LEAST_SHARE), key=lambda one: -one.share)
