"""The tags that the site's language model named. The ranker's second stage weighs them."""

from app.extractors.language_model.answer import tags_of
from app.extractors.language_model.extractor import LanguageModel
from app.language.tags import distinct
from app.signals.query import Query, once


@once
def named_tags(query: Query) -> dict[str, str]:
    """Folded, with the model's spellings, likeliest first."""
    if not (answer := query.results.get(LanguageModel)):
        return {}
    view = query.view
    return view.merges.keyed(distinct(tags_of(answer, view.lexicon.names(view.own_tags.ids))))
