"""Tags that the form's own text holds."""

from itertools import compress, islice
from pathlib import PureWindowsPath

import numpy as np
import regex

from app.corpus.terms import Field
from app.corpus.view import View
from app.language.tags import distinct, fold
from app.language.text import hashes, words
from app.runtime.arrays import Floats, Ints
from app.signals.function_words import FUNCTION_WORDS
from app.signals.phrases import Clauses, Phrase, hashtags, spaceless_parts
from app.signals.query import DEPTH, Query, Reason, Scored, counted, once

_LINK = regex.compile(r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]+@\S+")
_CAPTION_MARKUP = regex.compile(r"^(?:WEBVTT.*|\d+\s*|.*-->.*)$|<[^<>\n]*>", regex.MULTILINE)
_CAMERA_NAME = regex.compile(
    r"\b(?:img|vid|mov|mvi|dsc\w?|dji|pxl|gopr|g[hx]|clip|video|image|frame|untitled|final|copy|upload|blob"
    r"|whatsapp|screen recording|at|v(?=\d)|\d{3,4}p|[xh]26[45])\d*\b"
    r"|\b(?:\d{4}-\d\d-\d\d|\d\d(?: \d\d){2}|0\d+|\d{5,}|(?=\w*\d\w*\d\w*\d)(?=\w*[a-z])\w{5,})\b",
    regex.IGNORECASE,
)
_TITLE_CHARACTERS = 200
_BODY_CHARACTERS = 1_200
_CAPTION_CHARACTERS = 6_000


@once
def headline(query: Query) -> str:
    """The title. Until there is one, the part of the file name that a person chose."""
    if query.form.title.strip():
        return query.form.title[:_TITLE_CHARACTERS]
    name = _CAMERA_NAME.sub(" ", regex.sub(r"[_.+]", " ", PureWindowsPath(query.form.filename).stem))
    name = name if " " in name.strip() else name.replace("-", " ")
    telling = regex.search(r"\p{L}{2}", name) and not FUNCTION_WORDS.issuperset(fold(name).split())
    return " ".join(name.split())[:_TITLE_CHARACTERS] if telling else ""


def headline_source(query: Query) -> str:
    return "the title" if query.form.title.strip() else "the file name"


@once
def body(query: Query) -> str:
    """The start of the description and of the captions, without links and timings."""
    spoken = " ".join(_CAPTION_MARKUP.sub("", query.form.captions[: 3 * _CAPTION_CHARACTERS]).split())
    written = _LINK.sub("\n", query.form.description[:_BODY_CHARACTERS])
    return f"{written}\n{spoken[:_CAPTION_CHARACTERS]}".strip()


@once
def headline_words(query: Query) -> list[str]:
    return words(fold(headline(query)))


@once
def body_words(query: Query) -> list[str]:
    return words(fold(body(query)))


def _known(view: View, tags: list[str]) -> Ints:
    """For each tag, the uploaders who use it, the viewer among them."""
    ids = view.lexicon.ids(tags)
    found = np.flatnonzero(ids)
    uploaders = np.zeros(len(ids), np.int64)
    uploaders[found] = np.maximum(view.usage(ids[found])[1], view.own_uses(ids[found]) > 0)
    return uploaders


@once
def headline_phrases(query: Query) -> dict[str, Phrase]:
    clauses = Clauses(headline(query))
    found: dict[str, Phrase] = {}
    for phrase in clauses.plausible():
        found.setdefault(fold(phrase.spelling), phrase)
    found.pop("", None)
    for tag, spelling in hashtags(clauses.text).items():
        found.setdefault(tag, Phrase(spelling, len(clauses.tokens), 1, opens=True, closes=True))
    possible = {fold(phrase.spelling): phrase for phrase in clauses.possible()}
    for tag, uploaders in zip(possible, _known(query.view, list(possible)).tolist(), strict=True):
        if uploaders:
            found.setdefault(tag, possible[tag])
    return found


def _tagging_rates(view: View, tags: list[str]) -> tuple[Floats, Floats]:
    """In how many titles each phrase appears, and how many of those videos have it as a tag."""
    appears = view.videos_with_terms(hashes(" ".join(words(tag)) for tag in tags) ^ Field.TITLE)
    taken = view.videos_with_terms(hashes(tags) ^ Field.TITLE_AS_TAG)
    taken = np.minimum(taken, view.usage(view.lexicon.ids(tags))[0])
    return np.maximum(appears, taken).astype(float), taken.astype(float)


def _dangles(phrase: str) -> bool:
    """Whether it begins or ends in the middle of a sentence."""
    parts = phrase.split(" ")
    return parts[-1] in FUNCTION_WORDS or (parts[0] in FUNCTION_WORDS and len(parts) < 3)


def _scored(tags: list[str], scores: Floats, reasons: list[str], **evidence: Floats) -> Scored:
    best = np.argsort(-scores, kind="stable")[:DEPTH]
    figures = {name: values[best] for name, values in evidence.items()}
    return Scored([tags[at] for at in best], scores[best], lambda at: [Reason(reasons[best[at]])], figures)


@once
def title(query: Query) -> Scored:
    """Phrases of the title, by how often each becomes a tag when it is in one."""
    phrases = headline_phrases(query)
    if not phrases:
        return Scored()
    tags = list(phrases)
    shapes = np.array([phrase[1:] for phrase in phrases.values()], float)
    shape = dict(zip(Phrase._fields[1:], shapes.T, strict=True))
    marked = np.fromiter(map(hashtags(headline(query)).__contains__, tags), float)
    appears, taken = _tagging_rates(query.view, tags)
    prior = 0.15 / shape["length"] ** 1.5 + 0.15 * shape["opens"] * shape["closes"] + 0.1 * marked
    where = f"in {headline_source(query)}"
    reasons = [
        f"{where}; {counted(count, 'video')} have it as a tag and in their title" if count > 1 else where
        for count in taken.tolist()
    ]
    prior += 0.1 * (shape["name_edges"] == 2) * (shape["capitals"] == 1)
    prior *= np.where([_dangles(tag) for tag in tags], 0.2, 1)
    scores = (taken + 2 * prior) / (appears + 2)
    return _scored(tags, scores, reasons, appears=appears, taken=taken, hashtag=marked, **shape)


@once
def _standing_out(query: Query) -> tuple[Clauses, dict[str, dict[str, str]]]:
    """The description's clauses, and its phrases that stand out in each way, with their spellings."""
    clauses = Clauses(body(query))
    return clauses, {
        "whole": distinct(islice(clauses.short_clauses(), 40)),
        "name": distinct(islice(clauses.names(), 40)),
        "hashtag": dict(islice(hashtags(query.form.description).items(), 40)),
    }


@once
def body_phrases(query: Query) -> dict[str, str]:
    """Known tags, short clauses, names and hashtags in the description or captions, with their spelling."""
    clauses, kinds = _standing_out(query)
    spellings = [clauses.written(*stretch) for stretch in clauses.stretches(4)]
    spellings += [part for token in clauses.tokens[:100] for part in spaceless_parts(token)]
    possible = {spelling.casefold(): spelling for spelling in spellings}
    known = dict(compress(possible.items(), _known(query.view, list(possible)).tolist()))
    return known | kinds["whole"] | kinds["name"] | kinds["hashtag"]


@once
def description(query: Query) -> Scored:
    """Phrases of the description or captions, by how much more they are tags than mere words."""
    tags = list(body_phrases(query))
    if not tags:
        return Scored()
    view, text = query.view, fold(body(query))
    kinds = {
        kind: np.array([tag in found for tag in tags], float)
        for kind, found in _standing_out(query)[1].items()
    }
    at, tag_words = view.lexicon.words_of_texts(tags, view.lexicon.ids(tags))
    mentions = np.full(len(tags), float(view.size))
    np.minimum.at(mentions, at, view.videos_with_terms(tag_words ^ Field.DESCRIPTION))
    uploaders = _known(view, tags)
    unusual = (0.03 * kinds["whole"] + 0.08 * kinds["name"]) * 5 / (mentions + 5)
    scores = 0.3 * kinds["hashtag"] + unusual + 0.3 * uploaders / (uploaders + mentions + 3)
    repeats = np.array([text.count(tag) if len(tag) > 3 else 0 for tag in tags], float)
    place = np.array([text.find(tag) for tag in tags], float)
    reasons = [
        "a hashtag in the description" if one else "in the description or captions"
        for one in kinds["hashtag"]
    ]
    return _scored(
        tags, scores, reasons, repeats=repeats, place=place, mentions=mentions / (view.size + 20), **kinds
    )
