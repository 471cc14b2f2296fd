"""Tags that the form's own text holds."""

from collections.abc import Mapping

import numpy as np
import regex

from app.corpus.terms import Field
from app.corpus.view import View
from app.language.tags import fold
from app.language.text import hashes, words
from app.runtime.arrays import Floats, Ints
from app.signals.form_text import analysis, body, headline, is_titled
from app.signals.query import Query, Scored, once, top_figures
from app.signals.reasons import Reason
from app.tagger.analysis import Marked

_HUMP = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|_")
_LEAST_CHANCE = 0.004
"""Below this, a phrase is proposed only if it is a tag already."""
_PRIOR_VIDEOS = 4
"""The tagger's chance counts as much as this many of the site's videos."""


def uploaders_of(view: View, tags: list[str]) -> Ints:
    """For each tag, the uploaders who use it, the viewer among them."""
    ids = view.lexicon.ids(tags)
    found = np.flatnonzero(ids)
    uploaders = np.zeros(len(ids), np.int64)
    uploaders[found] = np.maximum(view.usage(ids[found])[1], view.own_uses(ids[found]) > 0)
    return uploaders


def _respaced(marks: Mapping[str, Marked]) -> dict[str, Marked]:
    """`vibe coding` as `vibecoding`, `#NewYork` as `New York`, and `Spider-Man` as `Spider Man`."""
    found = {}
    for mark in marks.values():
        if len(mark.phrase.words) <= 3:
            for spelling in (mark.spelling.replace(" ", ""), _HUMP.sub(" ", mark.spelling).replace("-", " ")):
                if spelling != mark.spelling:
                    found[fold(spelling)] = mark._replace(spelling=spelling, is_respaced=True)
    return found


def _proposed(view: View, marks: Mapping[str, Marked], respaced: Mapping[str, Marked]) -> dict[str, Marked]:
    possible = {**respaced, **marks}
    used = uploaders_of(view, list(possible)).tolist()
    return {
        tag: mark
        for (tag, mark), is_used in zip(possible.items(), used, strict=True)
        if is_used or (not mark.is_respaced and mark.chance >= _LEAST_CHANCE)
    }


@once
def title_phrases(query: Query) -> dict[str, Marked]:
    """The whole title is one of them only for an uploader who has made a title a tag before."""
    view, marks = query.view, analysis(query).title
    found = _proposed(view, marks, _respaced(marks))
    if marks and view.own_uses(view.lexicon.ids(map(fold, view.titles(view.own[:5])))).any():
        first = min(marks.values(), key=lambda mark: mark.phrase.position)
        whole = first._replace(spelling=headline(query), taken=0.5, careful=0, is_read=False)
        found.setdefault(fold(whole.spelling), whole)
    return found


@once
def body_phrases(query: Query) -> dict[str, Marked]:
    marks = analysis(query).description
    likely = {tag: mark for tag, mark in marks.items() if mark.is_read and mark.chance >= _LEAST_CHANCE}
    return _proposed(query.view, marks, _respaced(likely))


def _shapes(marks: Mapping[str, Marked]) -> dict[str, Floats]:
    names = (
        "taken",
        "careful",
        "read",
        "respaced",
        "hashtag",
        "start",
        "clause",
        "opens",
        "closes",
        "capitals",
    )
    rows = [
        (
            *(mark.taken, mark.careful, mark.is_read, mark.is_respaced, phrase.is_hashtag),
            *(phrase.position, phrase.clause, phrase.opens, phrase.closes),
            sum(word.text[0].isupper() for word in phrase.words) / len(phrase.words),
        )
        for mark in marks.values()
        for phrase in [mark.phrase]
    ]
    return dict(zip(names, np.array(rows, float).T, strict=True))


def _tagging_rates(view: View, tags: list[str]) -> tuple[Floats, Floats]:
    """In how many titles each phrase appears, and how many of those videos have it as a tag."""
    appears = view.videos_with_terms(hashes(" ".join(words(tag)) for tag in tags) ^ Field.TITLE)
    tagged = view.videos_with_terms(hashes(tags) ^ Field.TITLE_AS_TAG)
    tagged = np.minimum(tagged, view.usage(view.lexicon.ids(tags))[0])
    return np.maximum(appears, tagged).astype(float), tagged.astype(float)


@once
def title(query: Query) -> Scored:
    """Phrases of the title, by the tagger's chance and by how often each becomes a tag on this site."""
    if not (marks := title_phrases(query)):
        return Scored()
    tags = list(marks)
    appears, tagged = _tagging_rates(query.view, tags)
    chances = np.array([mark.chance for mark in marks.values()])
    scores = (tagged + _PRIOR_VIDEOS * chances) / (appears + _PRIOR_VIDEOS)
    reason = Reason("title" if is_titled(query) else "file-name")
    return top_figures(tags, scores, lambda _: reason, appears=appears, tagged=tagged, **_shapes(marks))


@once
def description(query: Query) -> Scored:
    """Phrases of the description, by the tagger's chance and by how much they are tags here."""
    if not (marks := body_phrases(query)):
        return Scored()
    view, tags, text, shapes = query.view, list(marks), fold(body(query)), _shapes(marks)
    at, tag_words = view.lexicon.words_of_texts(tags, view.lexicon.ids(tags))
    mentions = np.full(len(tags), float(view.size))
    np.minimum.at(mentions, at, view.videos_with_terms(tag_words ^ Field.DESCRIPTION))
    uploaders = uploaders_of(view, tags)
    repeats = np.array([text.count(tag) if len(tag) > 3 else 0 for tag in tags], float)
    chances = np.array([mark.chance for mark in marks.values()])
    chances *= np.where(shapes["read"] + shapes["hashtag"], 1, np.clip(repeats, 1, 4) / 8)
    scores = chances + 0.3 * uploaders / (uploaders + mentions + 3)

    def reason(tag: str) -> Reason:
        return Reason("hashtag" if marks[tag].phrase.is_hashtag else "description")

    return top_figures(tags, scores, reason, repeats=repeats, mentions=mentions / (view.size + 20), **shapes)
