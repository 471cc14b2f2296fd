"""Evaluation on two files, or on the site's own uploads. Neither changes the site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from app.corpus.corpus import Corpus
from app.errors import InvalidInput
from app.evaluation.run import Evaluation, Plan, evaluate
from app.fusion.model import Model
from app.importers.source import BadRow, Options, Row, read
from app.records import VideoRecord
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.imports import Import
from app.service.models import load_dataset, uploads_of
from app.storage import videos
from app.storage.site import Site, scratch_site
from app.training.dataset import Dataset
from app.training.text_model import with_text_model
from app.training.train import SAMPLE, train

_MOST_TESTED = 2_000
_EVERYTHING = Plan()


def _stop(row: BadRow) -> None:
    raise InvalidInput(f"{row.where}: {row.cause}")


def import_files(
    site: Site, paths: Sequence[Path], progress: Progress, plan: Plan = _EVERYTHING
) -> list[str]:
    """Returns the ids of the videos. A bad row stops it, since figures would silently leave the row out."""
    video_ids: dict[str, None] = {}

    def rows(path: Path) -> Iterator[Row]:
        for row in read(str(path), Options()):
            if isinstance(row, VideoRecord):
                video_ids[row.id] = None
                row = row.model_copy(update={"tags": plan.kept_tags(row.tags or ())})
            yield row

    job = Import(site, _stop, progress)
    for path in paths:
        job.add(rows(path))
    job.read_media()
    job.extract_slowly(awaited_only=True)
    return list(video_ids)


def of_files(
    settings: Settings, corpus: Sequence[Path], test: Path, progress: Progress, plan: Plan
) -> Evaluation:
    """As a site would answer after `reeltag import` and `reeltag train`."""
    with scratch_site(settings) as site:
        known = import_files(site, corpus, progress, plan)
        dataset = with_text_model(load_dataset(site, progress, refresh=True), progress)
        model = train(dataset, Model(), settings.lanes, progress).model or Model()
        tested = import_files(site, [test], progress, plan)  # into the database; the archive has been read
        if repeated := set(known).intersection(tested):
            raise InvalidInput(f"Video {min(repeated)} is in both files. Take it out of one.")
        with site.database.read() as connection:
            dataset = replace(dataset, uploads=uploads_of(connection, dataset, tested))
    protocol = (
        f"Frozen corpus: {len(tested):,} test videos, each seeing only the {len(known):,} of the train file."
    )
    return Evaluation(protocol, evaluate(dataset, model, plan, True, progress))


def of_site(site: Site, progress: Progress, plan: Plan = _EVERYTHING) -> Evaluation:
    """The newest fifth of the uploads, with a model that is fitted to older ones alone."""
    dataset = load_dataset(site, progress, SAMPLE + _MOST_TESTED)
    if not dataset.uploads:
        raise InvalidInput("The site has no tagged videos. Import some, or give a train and a test file.")
    if plan.stop_words:
        dataset = _without_stop_words(site, dataset, plan)
    dataset = with_text_model(dataset, progress)
    uploads = dataset.uploads
    boundary = uploads[-min(max(len(uploads) // 5, 1), _MOST_TESTED)].video.time
    older = [upload for upload in uploads if upload.video.time < boundary]
    model = train(replace(dataset, uploads=older), Model(), site.settings.lanes, progress).model or Model()
    tested = uploads[len(older) :][-_MOST_TESTED:]
    protocol = f"Replay in time order: the newest {len(tested):,} uploads, each seeing only earlier videos."
    return Evaluation(protocol, evaluate(replace(dataset, uploads=tested), model, plan, False, progress))


def _without_stop_words(site: Site, dataset: Dataset, plan: Plan) -> Dataset:
    with site.database.read() as connection:
        corpus = Corpus(
            (video._replace(tags=plan.kept_tags(video.tags)) for video in videos.in_time_order(connection)),
            dataset.corpus.lexicon.merges,
        )
    corpus.subscriptions, corpus.subscribed_at = dataset.corpus.subscriptions, dataset.corpus.subscribed_at
    cleaning = Plan(stop_words=True)
    return replace(dataset, corpus=corpus, uploads=[cleaning.as_sent(upload) for upload in dataset.uploads])
