"""How a suggested tag is spelled."""

from collections.abc import Iterator, Mapping

from app.language.tags import fold
from app.signals.query import Query
from app.signals.text import body_phrases, headline_phrases


def spelled(
    query: Query, tags: list[str], closed_vocabulary: Mapping[str, str], pinned: Mapping[str, str]
) -> Iterator[str]:
    """As the operator lists each folded tag, else as it is used, pinned, seen or written in the form."""
    terms = {fold(seen.tag): seen.tag for seen in query.visual.terms}
    for tag, used in zip(tags, query.view.spelled(tags), strict=True):
        if spelling := closed_vocabulary.get(tag) or used or pinned.get(tag) or terms.get(tag):
            yield spelling
        elif phrase := headline_phrases(query).get(tag):
            yield " ".join(phrase.spelling.split()).lstrip("# ")
        else:
            yield body_phrases(query).get(tag, tag)
