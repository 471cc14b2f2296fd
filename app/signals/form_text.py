"""The form's text as every signal reads it: cleaned, in a known language, and analysed."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from app.corpus.corpus import Corpus
from app.corpus.view import View
from app.encoders.base import unit_rows
from app.extractors.results import Results
from app.language.cleaning import clean_description, clean_title
from app.language.detection import detect
from app.language.passages import spread
from app.language.tags import fold
from app.language.text import words
from app.records import Form
from app.signals.passages import passages
from app.signals.query import Query, TextSetup, once
from app.tagger.analysis import TextAnalysis, analyse
from app.tagger.digest import Digest, digest_of
from app.vocabulary.starter import starter_terms
from app.vocabulary.topic_model import TopicText

_TITLE_CHARACTERS = 200
_BODY_CHARACTERS = 1_200
_DESCRIPTION_CHARACTERS = 5_000
"""Before cleaning. It is as much as YouTube allows, and hashtags stand at the end."""
_DETECTED_CHARACTERS = 300

_SAMPLED_CHARACTERS = 600
_TELLING_WORDS = 6
"""From this many words on, the form says as much about the topic as all passages."""
_NO_VIDEOS = Corpus([])
_detected = lru_cache(256)(detect)
_cleaned = lru_cache(64)(clean_description)


@once
def _title(query: Query) -> str:
    return clean_title(query.form.title)[:_TITLE_CHARACTERS]


@once
def headline(query: Query) -> str:
    """The title. Until there is one, the part of the file name that a person chose."""
    return _title(query) or clean_title(query.form.filename)[:_TITLE_CHARACTERS]


def is_titled(query: Query) -> bool:
    return bool(_title(query))


def description_text(query: Query) -> str:
    return _cleaned(query.form.description[:_DESCRIPTION_CHARACTERS])


@once
def _described(query: Query) -> str:
    """The start of the description, and its hashtags."""
    written = description_text(query)
    if len(written) > _BODY_CHARACTERS:
        start = written[:_BODY_CHARACTERS].rpartition(" ")[0] or written[:_BODY_CHARACTERS]
        hashtags = [word for word in written[len(start) :].split() if word.startswith("#")]
        written = "\n".join([start, *hashtags[:40]])
    return written.strip()


@once
def digest(query: Query) -> Digest:
    """Of the passages, which need not be in the title's language."""
    if not (found := passages(query)):
        return Digest(query.text.language)
    usual = _usual_language(query)
    sample = "\n".join(passage.text for passage in spread(found, _SAMPLED_CHARACTERS))
    return digest_of(found, _detected(sample, (usual,)) or usual, query.text.tagger)


@once
def body(query: Query) -> str:
    """The passages' key phrases come first, so that a long description does not hide them."""
    return f"{digest(query).text}\n{_described(query)}".strip()


@once
def headline_words(query: Query) -> list[str]:
    return words(fold(headline(query)))


@once
def body_words(query: Query) -> list[str]:
    return words(fold(body(query)))


@once
def written_words(query: Query) -> set[str]:
    return {*headline_words(query), *body_words(query)}


@once
def _usual_language(query: Query) -> str:
    """The one that the form states, else that of the uploader's latest videos, else the site's."""
    if query.form.language:
        return query.form.language
    view, site = query.view, query.text.language
    latest = view.own[:5]
    history = "\n".join([*view.titles(latest), *view.lexicon.names(view.tags_of(latest)[1][:20])])
    return (history and _detected(history, (site,))) or site


@once
def text_language(query: Query) -> str:
    """Passages decide what a short title leaves open, and count for more than a file's name."""
    usual = digest(query).language if digest(query).text else _usual_language(query)
    named = _title(query) if digest(query).text else headline(query)
    text = f"{named}\n{_described(query)[:_DETECTED_CHARACTERS]}".strip()
    return (text and _detected(text, (usual,))) or usual


def uploader_language(query: Query) -> str:
    return query.form.language or text_language(query)


def term_language(query: Query) -> str:
    """The uploader's if the starter terms come in it, else the site's, else English."""
    wanted = uploader_language(query), query.text.language
    return next((language for language in wanted if language in starter_terms().languages), "en")


@once
def analysis(query: Query) -> TextAnalysis:
    """Of the title and the description. Topics also rest on the passages."""
    written = analyse(headline(query), _described(query), text_language(query), query.text.tagger)
    if not (long_text := digest(query)).text:
        return written
    mentions, vectors = written.for_topics
    if long_text.vectors is not None:
        share = min(len(words(f"{headline(query)} {_described(query)}")) / _TELLING_WORDS, 1)
        vectors = unit_rows(long_text.vectors + share * (np.float32(0) if vectors is None else vectors))
    return replace(written, for_topics=TopicText([*mentions, *long_text.mentions], vectors))


def analyse_ahead(form: Form, results: Results, text: TextSetup) -> None:
    """The slow part needs no corpus, so other requests need not wait for it. A query finds it done."""
    analysis(Query(View(_NO_VIDEOS, ""), form, results=results, text=text)).topics  # noqa: B018
