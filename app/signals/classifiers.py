"""What the site's classifiers recognise in the upload's picture and sound.

They were trained a while ago, so each of their tags is checked against the corpus as it is now.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from app.classifiers.labels import LEAST_VIDEOS
from app.corpus.ids import sum_by_id
from app.corpus.terms import Field
from app.corpus.view import COMMON, View
from app.index.matches import CategoryMatch, Link, Recognised
from app.language.text import hashes, words
from app.signals.form_text import written_words
from app.signals.neighbours import seen_at
from app.signals.query import Query, Scored, once, top_texts
from app.signals.reasons import Reason

_MESSAGES = {"pictures": "looks-like", "sound": "sounds-like"}


def still_used(view: View, labels: Sequence[str]) -> set[str]:
    """The labels that several uploaders still have, as a tag or in the titles and tags of public videos.

    In a library, enough videos stand in for several uploaders.
    """
    as_tag = view.common(labels)
    if len(as_tag) < len(labels) and view.is_library:
        as_tag.update(compress(labels, view.library_uses(view.lexicon.ids(labels)) >= LEAST_VIDEOS))
    return {label for label in labels if label in as_tag or _is_written(view, label)}


def _is_written(view: View, label: str) -> bool:
    terms = hashes(set(words(label)))
    owners: set[int] = set()
    for field in (Field.TAGS, Field.TITLE):
        rows, counts = sum_by_id(view.rows_with_terms(terms ^ field)[1])
        owners.update(view.owners(rows[(counts >= len(terms)) & view.is_known(rows)]).tolist())
        if len(owners) >= COMMON:
            return True
    return False


def holds(view: View, link: Link) -> bool:
    """A link that came from descriptions lasts only while one of their videos is public."""
    return not link.videos or bool(view.is_known(view.rows_of(link.videos)[1]).any())


def _reason(query: Query, tag: str, found: Recognised) -> Reason:
    videos = Reason("videos-with-tag" if tag == found.tag else "videos-of-kind")
    reason = Reason(_MESSAGES.get(found.modality, "looks-and-sounds-like"), {"videos": videos})
    return reason if found.keyframe is None else seen_at(query, reason, found.keyframe)


def _is_guess(query: Query, tag: str) -> bool:
    """Whether the uploader has neither used the tag nor written it in the form."""
    view, written = query.view, written_words(query)
    return not written.issuperset(words(tag)) and not view.own_uses(view.lexicon.ids([tag]))[0]


@once
def recognised(query: Query) -> Scored:
    """A guess at a proper name gives way to its category (Toderici, section 4)."""
    if not query.visual.recognised:
        return Scored()
    known = still_used(query.view, [found.tag for found in query.visual.recognised])
    by_tag: dict[str, Recognised] = {}
    for found in query.visual.recognised:
        if found.tag in known:
            link = found.broader
            backs_off = link and _is_guess(query, found.tag) and holds(query.view, link)
            by_tag.setdefault(link.category if link and backs_off else found.tag, found)
    chances = {tag: found.chance for tag, found in by_tag.items()}
    scored = top_texts(chances, lambda tag: _reason(query, tag, by_tag[tag]))
    evidence = {
        "error": [by_tag[tag].error for tag in scored.tags],
        "passed": [by_tag[tag].passed for tag in scored.tags],
        "broader": [by_tag[tag].tag != tag for tag in scored.tags],
    }
    return replace(scored, evidence={name: np.array(values, float) for name, values in evidence.items()})


def classifiers(query: Query) -> Scored:
    """The paper's method: the tags whose classifiers reach their threshold."""
    scored = recognised(query)
    at = np.flatnonzero(scored.evidence.get("passed", ())).tolist()
    return Scored([scored.tags[row] for row in at], scored.scores[at], lambda row: scored.reasons(at[row]))


def categories_of(view: View, placed: Sequence[CategoryMatch], least_tags: int) -> dict[str, float]:
    """Each category's score, best first: the mean over its classifiers."""
    known = still_used(view, list({link.tag for links, _ in placed for link in links}))
    scores = {}
    for links, each in placed:
        kept = list(compress(each, (link.tag in known and holds(view, link) for link in links)))
        if len(kept) >= min(least_tags, len(links)):
            scores[links[0].category] = float(np.mean(kept))
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))
