"""What an extractor of the form is told beyond the form, as the signals read it."""

from dataclasses import replace

from app.cache.text import text_setup
from app.cache.vocabulary import OwnTermsCache
from app.corpus.corpus import Corpus
from app.corpus.view import View
from app.extractors.inputs import Inputs
from app.extractors.language_model.prompt import SITE_TERMS
from app.signals.passages import passages
from app.signals.query import Query, TextSetup
from app.signals.subjects import subjects

_NO_VIDEOS = Corpus([])
"""So nothing of another uploader's can be in it."""


def completed(inputs: Inputs, terms_cache: OwnTermsCache) -> Inputs:
    """A short vocabulary is given whole. Without any, the text model is not loaded."""
    own = terms_cache.latest()
    text = text_setup(terms_cache.site.settings)._replace(own_terms=own) if own.keys else TextSetup()
    query = Query(View(_NO_VIDEOS, ""), inputs.form, inputs.visual, inputs.results, text)
    keys = dict.fromkeys([*subjects(query).tags, *(own.keys if len(own.keys) <= SITE_TERMS else ())])
    return replace(inputs, passages=passages(query), terms=[own.thesaurus.terms[key].tag for key in keys])
