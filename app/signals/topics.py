"""The starter topics that the form's text is about, in the uploader's language."""

from dataclasses import replace

from app.language.phrases import phrase_key
from app.language.tags import fold
from app.signals.form_text import analysis, digest, term_language
from app.signals.passages import said_or_shown
from app.signals.query import Query, Scored, once, top_texts
from app.signals.reasons import Reason
from app.vocabulary.starter import starter_terms
from app.vocabulary.topic_model import speaks_for

_LEAST_CHANCE = 0.01


@once
def topic_labels(query: Query) -> dict[str, tuple[str, str]]:
    """For each folded label, its topic's key and its spelling. The likelier of two topics takes a label."""
    chances = analysis(query).topics if query.text.has_starter_terms else {}
    labels: dict[str, tuple[str, str]] = {}
    for key in sorted(chances, key=chances.__getitem__, reverse=True):
        if chances[key] >= _LEAST_CHANCE and (label := starter_terms().label(key, term_language(query))):
            labels.setdefault(fold(label), (key, label))
    return labels


@once
def topics(query: Query) -> Scored:
    text, labels = analysis(query), topic_labels(query)

    def reason(tag: str) -> Reason:
        behind = (one for one, _ in text.for_topics.mentions if speaks_for(one.key, labels[tag][0]))
        phrase = next((one.phrase.spelling for one in behind if fold(one.phrase.spelling) != tag), None)
        return Reason("topic-of", {"phrase": phrase}) if phrase else Reason("topic")

    def in_passages(tag: str) -> list[Reason]:
        found = digest(query)
        behind = [one.phrase for one, _ in found.mentions if speaks_for(one.key, labels[tag][0])]
        return [
            said_or_shown(found.phrases[phrase_key(one.words, found.language)].passage) for one in behind[:1]
        ]

    scored = top_texts({tag: text.topics[key] for tag, (key, _) in labels.items()}, reason)
    return replace(scored, reasons=lambda at: [*scored.reasons(at), *in_passages(scored.tags[at])])
