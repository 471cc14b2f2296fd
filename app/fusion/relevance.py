"""Which of the ranker's candidates are worth showing. Fewer tags are better than noise.

The thresholds were tuned on the tuning file of first-uploads, on the ranker's model-written examples and
on the ends of the train files.
"""

import numpy as np

from app.corpus.ids import ranks
from app.corpus.view import COMMON
from app.encoders.base import unit_rows
from app.fusion.candidates import Candidates
from app.fusion.merged import as_written
from app.fusion.overlaps import stray_pieces
from app.fusion.trees import Features
from app.runtime.arrays import Floats, Mask
from app.signals.form_text import analysis
from app.signals.query import Query
from app.signals.registry import KINDS, SignalKind
from app.signals.text import body_phrases, title_phrases
from app.vocabulary.topic_model import shipped_topics

_LEAST = 0.02
_LIKELY, _LIKELY_WITH_HISTORY = 0.18, 0.08
"""The chance that is reason enough to show a phrase of the text, on a first upload and on a later one."""
_CAREFUL = 0.12
"""The tagger's chance from which a phrase looks like a tag."""
_KEY_PHRASE = 0.08
_TOPIC, _SUBJECT = 0.12, 0.08
_BESIDE_BEST_TOPIC = 0.25
"""The share that a topic needs of the chance of the likeliest one that the text does not name."""
_NARROWER_TOPIC = 0.4
"""A topic gives way to a longer one that holds its word and has this share of its chance."""
_SEEN, _SEEN_BESIDE_TEXT, _CLEARLY_SEEN = 0.15, 0.5, 0.85
"""The strength that a term needs in the pictures: alone, if it fits the text, and whatever the text says."""
_MOST_SEEN, _MOST_SEEN_BESIDE_TEXT = 5, 3
_BY_ANALOGY = 0.06
_OF_OTHERS = 0.04
_SIMILAR_TEXT = 0.6
"""The share of the text that another video must have for its likely tags to need no other evidence."""
_RELATED, _CLOSE = 0.2, 0.35
"""The closeness to the text that a likely tag of other people needs, and that any other does."""
_MOST_COMPARED = 8


def _written(query: Query, tags: list[str]) -> tuple[Floats, Mask]:
    """How much each candidate looks like a tag where the text has it, and whether it is a stray piece."""
    looks = dict.fromkeys(tags, 0.0)
    is_whole: dict[str, bool] = {}
    for marks, is_title in ((title_phrases(query), True), (body_phrases(query), False)):
        pieces = stray_pieces(marks)
        for tag in marks.keys() & looks.keys():
            mark = marks[tag]
            looks[tag] = max(looks[tag], mark.careful * (is_title or mark.is_read or mark.phrase.is_hashtag))
            is_whole[tag] = is_whole.get(tag, False) or tag not in pieces
    return np.array(list(looks.values())), np.array([not is_whole.get(tag, True) for tag in tags])


def _fitting_topics(tags: list[str], chances: Floats, is_written: Mask) -> Mask:
    """`car repair` stands for `car` and `repair`."""
    fitting = chances >= max(_TOPIC, _BESIDE_BEST_TOPIC * chances[~is_written].max(initial=0))
    rows = np.flatnonzero(fitting).tolist()
    for at in rows:
        fitting[at] = not any(
            other != at
            and tags[at] in tags[other].split()
            and chances[other] >= _NARROWER_TOPIC * chances[at]
            for other in rows
        )
    return fitting


def _closeness(query: Query, tags: list[str], chances: Floats, doubtful: Mask) -> Floats:
    """The cosine of each doubtful tag to the text, less what all texts have in common; else 0.

    Only the likeliest are compared, since each new tag takes the encoder a millisecond.
    """
    cosines = np.zeros(len(tags))
    if (tagger := query.text.tagger) and (vectors := analysis(query).for_topics.vectors) is not None:
        rows = np.flatnonzero(doubtful)
        rows = rows[np.argsort(-chances[rows], kind="stable")[:_MOST_COMPARED]]
        centred = unit_rows(
            np.array([vectors[0], *(tagger.vector(tags[at]) for at in rows)]) - shipped_topics().centre
        )
        cosines[rows] = centred[1:] @ centred[0]
    return cosines


def _seen_terms(query: Query, tags: list[str], strengths: Floats, has_subject: bool) -> Mask:
    """The few strongest. Further down, a video's terms are mostly rival guesses at the same thing."""
    most, least = (_MOST_SEEN_BESIDE_TEXT, _SEEN_BESIDE_TEXT) if has_subject else (_MOST_SEEN, _SEEN)
    seen: Mask = (ranks(strengths) < most) & (strengths >= least)
    if has_subject:
        is_clear = strengths >= _CLEARLY_SEEN
        seen &= is_clear | (_closeness(query, tags, strengths, seen & ~is_clear) >= _RELATED)
    return seen


def worth_showing(query: Query, found: Candidates, columns: Features, chances: Floats) -> Mask:
    """The uploader's own tags always are. Any other needs evidence in this upload."""

    def score(name: str) -> Floats:
        return columns.get(name, np.zeros(len(chances)))

    def supported(kind: SignalKind) -> Mask:
        return np.asarray((found.positions[:, kind == KINDS] >= 0).any(axis=1))

    is_own, is_written, is_seen = map(supported, (SignalKind.UPLOADER, SignalKind.TEXT, SignalKind.PICTURES))
    is_first, is_common = not len(query.view.own), columns["uploaders"] >= COMMON
    is_likely = chances >= (_LIKELY if is_first else _LIKELY_WITH_HISTORY)
    looks_like_tag, is_piece = _written(query, as_written(query, found.tags))
    has_subject = max(looks_like_tag.max(), score("passages").max()) >= _CAREFUL

    worth = is_written & ((looks_like_tag >= _CAREFUL) | is_likely)
    worth |= _fitting_topics(found.tags, score("topics"), is_written) | (score("passages") >= _KEY_PHRASE)
    worth |= _seen_terms(query, found.tags, score("vocabulary"), has_subject)
    worth &= ~(is_piece & ~is_common & is_first)

    is_others = (columns["uploaders"] > 0) & (
        is_seen | supported(SignalKind.LIKENESS) | (is_written & is_common)
    )
    is_alike = (columns["site_likeness"] >= _SIMILAR_TEXT) & (score("similar-text") > 0)
    worth |= is_others & is_likely & (is_alike | is_seen | (not is_first))
    worth |= is_others & (chances >= _BY_ANALOGY) & ((is_seen & (not has_subject)) | (score("chosen") > 0))
    worth |= score("classifiers.passed") > 1  # evidence counts from 1
    worth |= (score("subjects") >= _SUBJECT) | ((score("learned") > 0) & (chances >= _OF_OTHERS))
    if query.text.own_terms.closed:  # a term is no stray phrase, so any tie to the upload will do
        worth |= (is_written | is_others) & (chances >= _OF_OTHERS)
    is_doubtful = is_others & ~worth & ~is_own & (chances >= _OF_OTHERS)
    is_doubtful &= ~is_written | (looks_like_tag >= _LEAST)
    worth |= _closeness(query, found.tags, chances, is_doubtful) >= np.where(is_likely, _RELATED, _CLOSE)
    shown: Mask = is_own | (worth & (chances >= _LEAST))
    return shown
