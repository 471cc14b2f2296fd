"""The tags that the site's language model named. The ranker's second stage weighs them."""

from app.extractors.language_model.answer import tags_of
from app.extractors.language_model.extractor import LanguageModel
from app.language.tags import distinct, fold
from app.signals.form_text import text_language
from app.signals.query import Query, once


def _as_listed(query: Query, tag: str) -> str:
    """The operator's term that has a tag as a synonym, or in another form. Else the tag."""
    own = query.text.own_terms
    if not own.keys or fold(tag) in own.row_of:
        return tag
    keys = own.thesaurus.named(tag, own.language_for(text_language(query)))
    return own.thesaurus.terms[keys[0]].tag if keys else tag


@once
def named_tags(query: Query) -> dict[str, str]:
    """Folded, with the model's spellings, likeliest first."""
    if not (answer := query.results.get(LanguageModel)):
        return {}
    view = query.view
    named = tags_of(answer, view.lexicon.names(view.own_tags.ids))
    return view.merges.keyed(distinct(_as_listed(query, tag) for tag in named))
