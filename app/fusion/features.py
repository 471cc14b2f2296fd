"""What the ranker knows of each candidate."""

import numpy as np

from app.arrays import Floats, Ints
from app.corpus.columns import look_up, tally
from app.corpus.terms import Field
from app.fusion.candidates import Candidates
from app.signals.history import recent_uploads
from app.signals.query import Query
from app.signals.registry import SIGNALS
from app.signals.similar_text import own_matches, rarity, site_matches
from app.signals.text import body_words, headline_words
from app.tags import fold
from app.text import hashes, word_hashes

Columns = dict[str, Floats]
_HABITS = 10
"""Uploads from which an uploader's style is read."""


def features(query: Query, found: Candidates) -> Columns:
    ids = query.view.lexicon.ids(found.tags)
    columns = _of_signals(found) | _of_words(query, found)
    columns["uploaders"] = query.view.usage(ids)[1].astype(float)
    columns["uploader_share"] = columns["uploaders"] / (query.view.size + 20)
    columns["own_uses"] = look_up(*query.view.own_tags, ids)
    columns["characters"] = np.fromiter(map(len, found.tags), float)
    columns["numeric"] = np.fromiter(map(str.isdigit, found.tags), float)
    columns["ascii"] = np.fromiter(map(str.isascii, found.tags), float)
    columns |= _of_latest_upload(query, ids)
    return columns | {name: np.full(len(ids), value) for name, value in _of_upload(query).items()}


def with_weighted_sum(columns: Columns, scores: Floats, weights: Floats) -> Columns:
    total = scores @ weights
    rank = np.argsort(np.argsort(-total, kind="stable")).astype(float)
    return columns | {"sum": total, "sum_rank": rank, "sum_share": total / (total.max(initial=0) + 1e-3)}


def _of_signals(found: Candidates) -> Columns:
    columns: Columns = {}
    for column, (name, opinion) in enumerate(zip(SIGNALS, found.opinions, strict=True)):
        if opinion.tags:
            positions = found.positions[:, column]
            columns[name] = found.scores[:, column]
            columns[f"{name}.rank"] = np.where(positions >= 0, 1 / (np.abs(positions) + 1), 0)
            for figure, values in opinion.evidence.items():
                columns[f"{name}.{figure}"] = np.where(positions >= 0, values[positions] + 1, 0)
    return columns


def _of_words(query: Query, found: Candidates) -> Columns:
    """A tag's words say much even when the tag is new: where they are written, and where they tend to be."""
    view = query.view
    at, every = word_hashes(found.tags)
    distinct, inverse = np.unique(every, return_inverse=True)
    sizes = np.bincount(at, minlength=len(found.tags))
    starts = np.cumsum(sizes) - sizes

    def over_words(reduce: np.ufunc, values: Floats) -> Floats:
        padded = np.append(values[inverse], values[inverse[-1:]] * (reduce is not np.add) if len(at) else 0)
        reduced: Floats = np.where(sizes > 0, reduce.reduceat(padded, starts), 0)
        return reduced

    def mean(values: Floats) -> Floats:
        return np.bincount(at, values[inverse], len(sizes)) / np.maximum(sizes, 1)

    def share_among(rows: Ints, weights: Floats, field: Field) -> Floats:
        position, terms = view.terms_of(rows)
        return look_up(*tally(terms, weights[position]), distinct ^ field) / (weights.sum() or 1)

    titled = np.isin(distinct, hashes(headline_words(query))).astype(float)
    described = look_up(*tally(hashes(body_words(query))), distinct)
    chosen = np.isin(distinct, word_hashes([fold(tag) for tag in query.form.tags])[1]).astype(float)
    in_titles, in_tags, in_both = (
        view.videos_with_terms(distinct ^ field) for field in (Field.TITLE, Field.TAGS, Field.TITLE_IN_TAGS)
    )
    rare = rarity(view, np.maximum(in_titles, in_tags)) / rarity(view, np.zeros(1, int))
    keyword = np.where(titled > 0, (in_both + 1) / (in_titles + 2), 1)
    wants_title = (1 - titled) * (in_both + 0.3) / (in_tags + 1)

    rows, weights = recent_uploads(query)
    rows = rows[:_HABITS]
    weights = weights[:_HABITS] / np.arange(1, len(rows) + 1)
    own_tags, own_titles, own_both = (
        share_among(rows, weights, field) for field in (Field.TAGS, Field.TITLE, Field.TITLE_IN_TAGS)
    )
    similar, likeness = site_matches(query)
    nearby = share_among(similar, likeness**2, Field.TAGS)
    backed = np.maximum(np.maximum(titled, own_tags), np.maximum(0.5 * (described > 0), nearby))
    edges = np.minimum([starts, starts + sizes - 1], max(len(at) - 1, 0))
    first, last = np.append(keyword[inverse], 0)[edges]
    return {
        "words": sizes.astype(float),
        "titled": mean(titled),
        "titled_rarity": over_words(np.add, titled * rare),
        "untitled_rarity": over_words(np.maximum, (1 - titled) * rare),
        "unwritten_rarity": over_words(np.add, (titled + described == 0) * rare),
        "described": mean((described > 0).astype(float)),
        "described_least": over_words(np.minimum, described),
        "chosen_words": mean(chosen),
        "rarity_least": over_words(np.minimum, rare),
        "rarity_most": over_words(np.maximum, rare),
        "keyword_least": over_words(np.minimum, keyword),
        "keyword_mean": mean(keyword),
        "keyword_first": first,
        "keyword_last": last,
        "wants_title": over_words(np.maximum, wants_title),
        "own_words_least": over_words(np.minimum, own_tags),
        "own_words_mean": mean(own_tags),
        "own_words_or_titled": over_words(np.minimum, np.maximum(own_tags, titled)),
        "own_wants_title": over_words(np.maximum, (1 - titled) * own_both / (own_tags + 0.01)),
        "own_titled_untagged": over_words(np.maximum, titled * (own_titles - own_both)),
        "own_titled_before": mean(titled * own_titles),
        "nearby_least": over_words(np.minimum, nearby),
        "nearby_mean": mean(nearby),
        "backed_least": over_words(np.minimum, backed),
    }


def _of_latest_upload(query: Query, ids: Ints) -> Columns:
    """Uploaders keep a block of standing tags together, at the start or the end of their list."""
    rows, _ = recent_uploads(query)
    at, used = query.view.tags_of(rows[:_HABITS])
    if not len(used):
        return {}
    sizes = np.bincount(at)
    place = np.arange(len(at)) - (np.cumsum(sizes) - sizes)[at]
    tags, latest = np.unique(used, return_index=True)
    chosen = query.view.lexicon.ids(map(fold, query.form.tags))
    agreement = np.bincount(at, np.isin(used, chosen)) / max(len(chosen), 1)
    with_chosen = np.zeros(len(tags))
    np.maximum.at(with_chosen, tags.searchsorted(used), agreement[at])
    return {
        "own_age": look_up(tags, at[latest] + 1.0, ids),
        "own_place": look_up(tags, place[latest] + 1.0, ids),
        "own_place_share": look_up(tags, (place[latest] + 1.0) / sizes[at[latest]], ids),
        "own_with_chosen": look_up(tags, with_chosen, ids),
    }


def _of_upload(query: Query) -> dict[str, float]:
    """The uploader's style, and how much there is to go by."""
    view = query.view
    rows = recent_uploads(query)[0][:_HABITS]
    _, used = view.tags_of(rows)
    _, uses = tally(used)
    at, terms = view.terms_of(rows)
    tag_texts = view.lexicon.names(used)
    held = terms << 4 | at
    from_title = np.isin((hashes(tag_texts) ^ Field.TITLE_AS_TAG) << 4 | view.tags_of(rows)[0], held).sum()
    return {
        "site_videos": min(view.size, 2_000),
        "own_videos": len(view.own),
        "own_tags_a_video": len(used) / max(len(rows), 1),
        "own_repetition": float((uses - 1).sum() / len(used) * len(rows) / (len(rows) - 1))
        if len(rows) > 1 and len(used)
        else -1,
        "own_tags_from_title": from_title / max(len(rows), 1),
        "own_words_a_tag": sum(tag.count(" ") + 1 for tag in tag_texts) / max(len(used), 1),
        "own_likeness": own_matches(query)[1].max(initial=0),
        "site_likeness": site_matches(query)[1].max(initial=0),
        "title_words": len(headline_words(query)),
        "body_words": min(len(body_words(query)), 100),
        "chosen_tags": len(query.form.tags),
        "has_pictures": bool(query.sighting.seconds),
    }
