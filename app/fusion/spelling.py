"""How a suggested tag is spelled."""

from collections.abc import Iterator, Mapping

from app.language.tags import fold
from app.signals.key_phrases import proposed
from app.signals.language_model import named_tags
from app.signals.pictures import seen_terms
from app.signals.query import Query
from app.signals.text import body_phrases, title_phrases
from app.signals.topics import topic_labels


def spelled(
    query: Query, tags: list[str], listed: Mapping[str, str], pinned: Mapping[str, str]
) -> Iterator[str]:
    """As the operator lists each folded tag, else as it is used, pinned, seen, written or named."""
    written = {fold(one.spelling): one.spelling for one, _ in proposed(query).values()}
    written |= {tag: mark.spelling for tag, mark in (body_phrases(query) | title_phrases(query)).items()}
    terms = {fold(seen.tag): seen.tag for seen in seen_terms(query)}
    terms |= {tag: label for tag, (_, label) in topic_labels(query).items()}
    for tag, used in zip(tags, query.view.spelled(tags), strict=True):
        known = listed.get(tag) or used or pinned.get(tag) or terms.get(tag)
        yield known or written.get(tag) or named_tags(query).get(tag, tag)
