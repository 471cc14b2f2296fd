"""The tags of videos with a similar title or description."""

from typing import NamedTuple

import numpy as np

from app.corpus.ids import look_up, sum_by_id
from app.corpus.terms import Field, description_words
from app.corpus.view import View
from app.language.text import hashes, ngrams
from app.runtime.arrays import Floats, Ints
from app.signals.form_text import body, headline_words
from app.signals.history import recent_uploads
from app.signals.query import Query, Scored, once
from app.signals.reasons import counted
from app.signals.voting import TagVote, capped_per_uploader

_MOST_POSTINGS = 20_000
_MOST_VIDEOS = 40


class Search(NamedTuple):
    """Sorted terms, with weights that sum to 1."""

    terms: Ints
    weights: Floats
    videos: Ints


def rarity(view: View, videos: Ints) -> Floats:
    """Inverse document frequency, kept above 0 for a site that has few videos."""
    return np.log1p((view.size + 10) / (videos + 1))


@once
def search(query: Query) -> Search:
    title_words = headline_words(query)
    title, described = hashes(set(title_words)), hashes(description_words(body(query)))
    pairs = hashes(set(ngrams(title_words, 2)) - set(title_words))
    parts = [
        (title ^ Field.TITLE, 1.0),
        (pairs ^ Field.TITLE, 0.5),
        (title ^ Field.TAGS, 1.0),
        (described ^ Field.DESCRIPTION, 0.15),
        (described ^ Field.TAGS, 0.15),
    ]
    factors = np.concatenate([np.full(len(terms), factor) for terms, factor in parts])
    terms, factors = sum_by_id(np.concatenate([terms for terms, _ in parts]), factors)
    videos = query.view.videos_with_terms(terms)
    weights = factors * rarity(query.view, videos) ** 2 * np.where(videos > 0, 1, 0.3)
    return Search(terms, weights / (weights.sum() or 1), videos)


@once
def site_matches(query: Query) -> tuple[Ints, Floats]:
    """Other uploaders' videos that share most with the text, best first."""
    view = query.view
    terms, weights, videos = search(query)
    rarest = np.argsort(videos, kind="stable")
    rarest = rarest[np.cumsum(videos[rarest]) <= _MOST_POSTINGS]
    at, rows = view.rows_with_terms(terms[rarest])
    rows, shared = sum_by_id(rows, weights[rarest][at])
    likeness = shared * ~view.is_own(rows) * (80 / (view.term_totals(rows) + 20)) ** 0.25
    best = view.best_rows(rows, likeness, _MOST_VIDEOS)
    return rows[best], likeness[best]


@once
def own_matches(query: Query) -> tuple[Ints, Floats]:
    """The uploader's latest videos, newest first, with the share of the text that each has too."""
    rows, channel_weights = recent_uploads(query)
    terms, weights, _ = search(query)
    at, held = query.view.terms_of(rows)
    return rows, np.bincount(at, look_up(terms, weights, held), len(rows)) * channel_weights


@once
def similar_text(query: Query) -> Scored:
    rows, likeness = site_matches(query)
    vote = TagVote(query.view, rows, capped_per_uploader(query.view, rows, likeness**2))
    return vote.scored(0.05, lambda tag: counted("similar-text", len(vote.voters(tag))))


@once
def own_text(query: Query) -> Scored:
    """The uploader's history, weighted by how much each video's text is like this one's."""
    rows, likeness = own_matches(query)
    alike = likeness > 0
    vote = TagVote(query.view, rows[alike], likeness[alike] ** 3)
    return vote.scored(0.002, lambda tag: counted("own-text", len(vote.voters(tag))))
