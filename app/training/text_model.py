"""Gives a site a text model, if that predicts its tags better than the simpler signals do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.classifiers.text_model import MOST_VIDEOS, CountedVideo, TextModel
from app.corpus.view import View
from app.records import Form
from app.runtime.progress import Progress
from app.signals.history import recent
from app.signals.learned import counted_words, predicted
from app.signals.query import Query
from app.signals.similar_text import similar_text
from app.training.dataset import Dataset, Upload

_LEAST_VIDEOS = 40
_TRIAL_VIDEOS, _TRIED = 1_000, 150
_TOP = 5


def _query(dataset: Dataset, upload: Upload, model: TextModel | None = None) -> Query:
    video = upload.video
    form = Form(video.title, video.description, captions=upload.captions, channel=video.channel)
    text = dataset.text._replace(tagger=None, text_model=model)
    return Query(
        View(dataset.corpus, video.owner, video.time, video.id), form, results=upload.results, text=text
    )


def _counted(dataset: Dataset, uploads: Sequence[Upload]) -> list[CountedVideo]:
    return [
        CountedVideo(upload.video.id, upload.video.owner, upload.video.audience, counts)
        for upload in uploads
        if (counts := counted_words(_query(dataset, upload)))
    ]


def _hits(dataset: Dataset, model: TextModel, upload: Upload) -> list[int]:
    """Among the first tags of the model, of the uploader's history, and of videos with similar text."""
    query = _query(dataset, upload, model)
    tags, estimates = predicted(query)
    own = query.view.lexicon.names(tags[query.view.best_tags(tags, estimates, _TOP)])
    written = replace(query, form=replace(query.form, captions=""))
    lists = own, recent(query).tags, similar_text(written).tags
    return [len(upload.truth.intersection(one[:_TOP])) for one in lists]


def with_text_model(dataset: Dataset, progress: Progress) -> Dataset:
    """A replayed upload meets the model of the videos before it, so the ranker is fitted out of sample."""
    uploads = dataset.uploads[-MOST_VIDEOS:]
    if len(uploads) < _LEAST_VIDEOS:
        return dataset
    progress("Trying a text model")
    newest = _counted(dataset, uploads[-_TRIAL_VIDEOS:])
    if (trial := TextModel.of(newest)) is None:
        return dataset
    tried = uploads[-min(_TRIED, len(uploads) // 2) :]
    own, *simpler = np.sum([_hits(dataset, trial, upload) for upload in tried], axis=0)
    if own <= max(simpler):
        return dataset
    progress("Fitting the text model")
    if model := TextModel.of([*_counted(dataset, uploads[:-_TRIAL_VIDEOS]), *newest]):
        model.prepare()
    return replace(dataset, text=dataset.text._replace(text_model=model))
