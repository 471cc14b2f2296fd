"""What an extractor of the form is told beyond the form, as the signals read it."""

from dataclasses import replace

from app.corpus.corpus import Corpus
from app.corpus.view import View
from app.extractors.inputs import Inputs
from app.signals.passages import passages
from app.signals.query import Query

_NO_VIDEOS = Corpus([])
"""So nothing of another uploader's can be in it."""


def completed(inputs: Inputs) -> Inputs:
    query = Query(View(_NO_VIDEOS, ""), inputs.form, inputs.visual, inputs.results)
    return replace(inputs, passages=passages(query))
