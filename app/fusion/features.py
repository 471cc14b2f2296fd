"""What the ranker knows of each candidate."""

import numpy as np

from app.corpus.ids import IdSums, is_in, look_up, places, ranks
from app.corpus.terms import Field, term_keys
from app.fusion.candidates import Candidates
from app.fusion.text_features import of_text
from app.fusion.word_features import of_words
from app.language.tags import fold
from app.runtime.arrays import Floats, Ints
from app.signals.form_text import body_words, headline_words
from app.signals.history import habits
from app.signals.query import Query
from app.signals.registry import DEFAULT_WEIGHTS, KINDS, SIGNALS, SignalKind
from app.signals.similar_text import own_matches, site_matches

Columns = dict[str, Floats]
_GUESSES = np.array([DEFAULT_WEIGHTS, DEFAULT_WEIGHTS * (KINDS == SignalKind.PICTURES)])


def features(query: Query, found: Candidates) -> Columns:
    view, tags, ids = query.view, found.tags, found.ids
    columns = _of_signals(found) | of_words(query, tags, ids, *(_GUESSES @ found.scores.T))
    columns |= of_text(query, tags)
    columns["uploaders"] = view.usage(ids)[1].astype(float)
    columns["uploader_share"] = columns["uploaders"] / (view.size + 20)
    columns["own_uses"] = view.own_uses(ids)
    columns["characters"] = np.fromiter(map(len, tags), float)
    columns["numeric"] = np.fromiter(map(str.isdigit, tags), float)
    columns["ascii"] = np.fromiter(map(str.isascii, tags), float)
    spaces = _spaces(tags)
    columns |= _of_habits(query, ids, spaces) | _of_style(
        query, site_matches(query)[0][:10], spaces, "nearby"
    )
    context = {
        "site_videos": int(np.log2(min(view.size, 2_048) + 1)),
        "own_videos": len(view.own),
        "own_likeness": own_matches(query)[1].max(initial=0),
        "site_likeness": site_matches(query)[1].max(initial=0),
        "title_words": len(headline_words(query)),
        "has_body": bool(body_words(query)),
        "has_pictures": bool(query.visual.seconds),
        "chosen_tags": len(query.form.tags),
    }
    return columns | {name: np.full(len(ids), float(value)) for name, value in context.items()}


def with_weighted_sum(columns: Columns, scores: Floats, weights: Floats) -> Columns:
    total = scores @ weights
    rank = ranks(total).astype(float)
    return columns | {"sum": total, "sum_rank": rank, "sum_share": total / (total.max(initial=0) + 1e-3)}


def _of_signals(found: Candidates) -> Columns:
    columns: Columns = {}
    for column, (name, output) in enumerate(zip(SIGNALS, found.outputs, strict=True)):
        if output.tags:
            positions = found.positions[:, column]
            columns[name] = found.scores[:, column]
            columns[f"{name}.share"] = columns[name] / (output.scores[0] + 1e-6)
            for figure, values in output.evidence.items():
                columns[f"{name}.{figure}"] = np.where(positions >= 0, values[positions] + 1, 0)
    return columns


def _spaces(tags: list[str]) -> Ints:
    return np.minimum(np.array([tag.count(" ") for tag in tags], np.int64), 4)


def _from_title(query: Query, rows: Ints, at: Ints, tags: Ints) -> Floats:
    """Whether each tag, of the video at each position, was a phrase of that video's title."""
    term_at, terms = query.view.terms_of(rows)
    wanted = query.view.lexicon.hashes(tags) ^ Field.TITLE_AS_TAG
    return is_in(term_keys(at, wanted), term_keys(term_at, terms)).astype(float)


def _of_style(query: Query, rows: Ints, spaces: Ints, whose: str) -> Columns:
    """How these videos are tagged: in long or short phrases, and how much from the title."""
    at, used = query.view.tags_of(rows)
    if not len(used):
        return {}
    from_title, lengths = _from_title(query, rows, at, used), _spaces(query.view.lexicon.names(used))
    return {
        f"{whose}_tags_this_long": np.bincount(lengths, minlength=5)[spaces] / len(rows),
        f"{whose}_share_this_long": np.bincount(lengths, minlength=5)[spaces] / len(used),
        f"{whose}_from_title_this_long": np.bincount(lengths, from_title, 5)[spaces] / len(rows),
    }


def _of_habits(query: Query, ids: Ints, spaces: Ints) -> Columns:
    """Uploaders keep a block of standing tags together, and take the others from each video."""
    view, (rows, _) = query.view, habits(query)
    at, used = view.tags_of(rows)
    if not len(used):
        return {}
    tags, uses, latest = IdSums.of(used)
    inverse = tags.searchsorted(used)
    sizes = np.bincount(at)
    place = places(at) + 1.0
    from_title = _from_title(query, rows, at, used)
    chosen = is_in(used, view.lexicon.ids(map(fold, query.form.tags)))
    with_chosen = np.zeros(len(tags))
    np.maximum.at(with_chosen, inverse, (np.bincount(at, chosen) / max(len(query.form.tags), 1))[at])
    repeated = (uses[inverse] - 1) / max(len(rows) - 1, 1)
    of_tags = {
        "own_age": at[latest] + 1.0,
        "own_place": place[latest],
        "own_place_share": place[latest] / sizes[at[latest]],
        "own_list_length": sizes[at[latest]].astype(float),
        "own_uses_unprompted": np.bincount(inverse, 1 - from_title) / len(rows),
        "own_beside_title_tags": _around(from_title, at)[latest],
        "own_beside_standing_tags": _around(repeated, at)[latest],
        "own_with_chosen": with_chosen,
    }
    columns = {name: look_up(tags, values, ids) for name, values in of_tags.items()}
    columns["own_repetition"] = np.full(len(ids), repeated[at == at[0]].mean() if len(rows) > 1 else -1)
    return columns | _of_style(query, rows, spaces, "own")


def _around(values: Floats, video: Ints) -> Floats:
    """The mean over the two tags on either side, within each video's list."""
    total, count = np.zeros((2, len(values)))
    for step in (1, 2):
        same = video[step:] == video[:-step]
        total[step:] += values[:-step] * same
        total[:-step] += values[step:] * same
        count[step:] += same
        count[:-step] += same
    mean: Floats = total / np.maximum(count, 1)
    return mean
