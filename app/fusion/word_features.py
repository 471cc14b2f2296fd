"""Features of a candidate's words. They say much even of a tag that nobody has used."""

from collections.abc import Sequence
from operator import eq

import numpy as np

from app.corpus.ids import is_in, look_up, numbered, sum_by_id
from app.corpus.lexicon import UNKNOWN, Lexicon
from app.corpus.terms import Field
from app.fusion.merged import as_written
from app.language.tags import fold
from app.language.text import hashes, word_hashes
from app.runtime.arrays import Floats, Ints
from app.signals.form_text import body_words, headline_words
from app.signals.history import habits
from app.signals.query import Query
from app.signals.similar_text import rarity, site_matches

_NUMBERS = hashes(map(str, range(1_000)))


class Words:
    """The distinct words of some tags, and ways from a figure for each word to one for each tag."""

    def __init__(self, tags: Sequence[str], ids: Ints, lexicon: Lexicon) -> None:
        self._tag, every = lexicon.words_of_texts(tags, ids)
        self.hashes, self._word = numbered(every)
        self.sizes = np.bincount(self._tag, minlength=len(tags))
        self._worded = np.flatnonzero(self.sizes)
        self._starts = (np.cumsum(self.sizes) - self.sizes)[self._worded]

    def _spread(self, values: Floats) -> Floats:
        if len(values) == len(self.sizes):
            return values.astype(float, copy=False)
        spread = np.zeros(len(self.sizes))
        spread[self._worded] = values
        return spread

    def least(self, values: Floats) -> Floats:
        return self._spread(np.minimum.reduceat(values[self._word], self._starts))

    def most(self, values: Floats) -> Floats:
        return self._spread(np.maximum.reduceat(values[self._word], self._starts))

    def total(self, values: Floats) -> Floats:
        return self._spread(np.add.reduceat(values[self._word], self._starts))

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / np.maximum(self.sizes, 1)

    def first(self, values: Floats) -> Floats:
        return self._spread(values[self._word[self._starts]])

    def last(self, values: Floats) -> Floats:
        return self._spread(values[self._word[self._starts + self.sizes[self._worded] - 1]])

    def pooled(self, of_tags: Floats) -> Floats:
        """For each word, the sum over the tags that hold it."""
        return np.bincount(self._word, of_tags[self._tag], len(self.hashes)).astype(float)

    def counts_in(self, text: Ints) -> Floats:
        return look_up(*sum_by_id(text), self.hashes)


def _shares(query: Query, rows: Ints, weights: Floats, words: Words, *fields: Field) -> list[Floats]:
    """For each field, the weighted share of these videos that have each word there."""
    at, terms = query.view.terms_of(rows)
    held = sum_by_id(terms, weights[at] / (weights.sum() or 1))
    return [look_up(*held, words.hashes ^ field) for field in fields]


def of_words(
    query: Query, tags: Sequence[str], ids: Ints, support: Floats, seen: Floats
) -> dict[str, Floats]:
    """`support` is a first guess at each tag's chance, and `seen` is the pictures' part of it."""
    view, written = query.view, as_written(query, tags)
    words = Words(written, np.where(list(map(eq, written, tags)), ids, UNKNOWN), view.lexicon)
    title = hashes(headline_words(query))
    titled = np.minimum(words.counts_in(title), 1)
    mentions = words.counts_in(hashes(body_words(query)))
    described = np.minimum(mentions, 1)
    unwritten = (1 - titled) * (1 - described)
    chosen = np.minimum(words.counts_in(word_hashes(map(fold, query.form.tags))[1]), 1)

    terms = words.hashes ^ np.array([[Field.TITLE], [Field.TAGS], [Field.TITLE_IN_TAGS]])
    in_titles, in_tags, in_both = view.videos_with_terms(terms.ravel()).reshape(terms.shape)
    rare = rarity(view, np.maximum(in_titles, in_tags)) / rarity(view, np.zeros(1, int))
    keyword = np.where(titled > 0, (in_both + 1) / (in_titles + 2), 1)

    rows, weights = habits(query)
    fields = Field.TAGS, Field.TITLE, Field.TITLE_IN_TAGS, Field.DESCRIPTION
    own_tags, own_titles, own_both, own_bodies = _shares(query, rows, weights, words, *fields)
    own_words = view.lexicon.words(view.tags_of(rows[:3])[1])[1]
    own_stress = words.counts_in(own_words) / max(len(rows[:3]), 1)
    similar, likeness = site_matches(query)
    nearby, nearby_titles, nearby_both = _shares(query, similar, likeness**2, words, *fields[:3])
    backed = np.maximum(np.maximum(titled, own_tags), np.maximum(0.5 * described, nearby))
    numeric = is_in(words.hashes, _NUMBERS)
    consensus = words.pooled(support)
    others = words.mean(consensus) - support
    before, after = _beside(words, title, keyword * rare)
    return {
        "words": words.sizes.astype(float),
        "titled": words.mean(titled),
        "titled_rarity": words.total(titled * rare),
        "title_share": words.total(titled * rare) / (titled @ rare + 0.1),
        "untitled_rarity": words.most((1 - titled) * rare),
        "unwritten_rarity": words.total(unwritten * rare),
        "described": words.mean(described),
        "mentions_least": words.least(mentions),
        "chosen_words": words.mean(chosen),
        "rarity_least": words.least(rare),
        "rarity_most": words.most(rare),
        "keyword_least": words.least(keyword),
        "keyword_mean": words.mean(keyword),
        "keyword_first": words.first(keyword * rare),
        "keyword_last": words.last(keyword * rare),
        "keyword_before": words.first(before),
        "keyword_after": words.last(after),
        "wants_title": words.most((1 - titled) * (in_both + 0.3) / (in_tags + 1)),
        "own_words_least": words.least(own_tags),
        "own_words_mean": words.mean(own_tags),
        "own_words_or_titled": words.least(np.maximum(own_tags, titled)),
        "own_stress_least": words.least(own_stress),
        "own_stress_most": words.most(own_stress * rare),
        "own_wants_title": words.most((1 - titled) * own_both / (own_tags + 0.01)),
        "own_wants_title_mean": words.mean((1 - titled) * own_both / (own_tags + 0.01)),
        "old_number": words.most((1 - titled) * numeric * (own_both > 0)),
        "new_number": words.most(titled * numeric * (own_titles == 0)),
        "own_wants_text": words.most(unwritten * rare * np.minimum(own_bodies / (own_tags + 0.01), 1)),
        "own_titled_untagged": words.most(titled * (own_titles - own_both)),
        "own_titled_before": words.mean(titled * own_titles),
        "own_described_before": words.mean(described * own_bodies),
        "nearby_least": words.least(nearby),
        "nearby_mean": words.mean(nearby),
        "nearby_wants_title": words.most((1 - titled) * nearby_both / (nearby + 0.02)),
        "nearby_titled_untagged": words.most(titled * (nearby_titles - nearby_both)),
        "backed_least": words.least(backed),
        "consensus_least": words.least(consensus) - support,
        "seen_least": words.least(words.pooled(seen)),
        "seen_most": words.most(words.pooled(seen) * rare),
        "consensus_mean": others,
        "consensus_share": others / (others.max() + 0.01),
    }


def _beside(words: Words, title: Ints, values: Floats) -> tuple[Floats, Floats]:
    """For each word of the title, the value of the word before it and of the word after it; else −1."""
    padded = np.concatenate([[0], look_up(words.hashes, values, title), [0]]) + 1
    distinct, at = np.unique(title, return_index=True)
    before, after = (look_up(distinct, padded[at + step], words.hashes) - 1 for step in (0, 2))
    return before, after
