"""Training as a job: when it is due, what it reads, and the switch to its result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from app.cache.corpus import load_corpus
from app.cache.text import text_setup
from app.cache.visual import load_matcher
from app.cache.vocabulary import load_own_terms
from app.errors import Conflict
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.sound import Sound
from app.fusion.trees import shipped
from app.runtime.progress import Progress
from app.service import classifiers as classifier_service
from app.service import vectors as vector_service
from app.storage import assets, changes, classifiers, extractions, jobs, models, text_model, users, videos
from app.storage.changes import Change
from app.storage.jobs import Job
from app.storage.site import Site
from app.training.dataset import LEAST_CHECKED, LEAST_FITTED, Dataset, Upload
from app.training.text_model import with_text_model
from app.training.train import SAMPLE, train

_LEAST_SECONDS_APART = 600
_MOST_PICTURED = 50_000
"""The newest videos whose keyframes a replay can match. It holds the whole corpus beside them."""


def uploads_of(connection: Connection, dataset: Dataset, video_ids: Sequence[str]) -> list[Upload]:
    stored = videos.find(connection, video_ids)
    found = assets.find(connection, (video.asset_id for video in stored.values()))
    uploads = []
    for video in filter(None, map(stored.get, video_ids)):
        asset = found.get(video.asset_id or "")
        results = extractions.load(connection, video.asset_id, video=video.id)
        vectors = results.get(KeyframeVectors, dataset.matcher.space.name) if dataset.matcher else None
        seconds = (asset and asset.seconds) or ()
        captions = video.captions or ""
        merged = dataset.corpus.lexicon.merges.applied_to(video.as_video())
        uploads.append(Upload(merged, seconds, vectors, results.get(Sound), results, captions))
    return uploads


def load_dataset(site: Site, progress: Progress, sample: int = SAMPLE, refresh: bool = False) -> Dataset:
    """The site with its newest tagged uploads. `refresh` first brings its vectors up to date."""
    if refresh:
        vector_service.align(site, progress)
    progress("Loading videos")
    with site.database.read() as connection:
        corpus = load_corpus(connection)
        corpus.subscribed_at = users.subscription_times(connection)
    if refresh:
        vector_service.embed_site_tags(site, corpus, progress)
    with site.database.read() as connection:
        recognisers = classifier_service.for_replay(connection, site.settings)
        matcher = load_matcher(connection, site.settings, newest=_MOST_PICTURED)
        text = text_setup(site.settings)._replace(own_terms=load_own_terms(connection, site.settings))
        dataset = Dataset(corpus, [], matcher, recognisers, text)
        return replace(dataset, uploads=uploads_of(connection, dataset, corpus.newest_tagged(sample)))


def retrain(
    site: Site, progress: Progress, may_commit: Callable[[Connection], bool] = bool
) -> dict[str, Any]:
    """Fit, check and switch. Until the last transaction, nothing that serves is touched."""
    with site.database.read() as connection:
        began = changes.position(connection).revision
        current, size = models.active(connection), videos.count(connection)
        has_classifiers = bool(classifiers.labels(connection, active=True))
    dataset = with_text_model(load_dataset(site, progress, refresh=True), progress)
    outcome = train(dataset, current, site.settings.lanes, progress)
    rejected = outcome.checked and not outcome.model
    trained = None if rejected else classifier_service.fit(site, progress)
    report: dict[str, Any] = {
        "message": outcome.message,
        "version": None,
        "videos": size,
        "corrects": shipped().checksum,
        "fitted": outcome.fitted,
        "checked": outcome.checked,
        "figures": outcome.figures,
        "classifiers": trained.message if trained else "The classifiers and categories stay too.",
    }
    if not trained or not (outcome.model or trained.kept or has_classifiers):
        return report
    model = outcome.model or current  # classifiers need fewer videos than the ranker
    with site.database.revise() as connection:
        position = changes.position(connection)
        since = changes.between(connection, began, position.revision, [Change.MODEL, Change.FORGOTTEN])
        if not may_commit(connection) or began < position.pruned_to:
            raise Conflict("The training outlasted its lease. Start it again.")
        if Change.MODEL in since:
            return report | {"message": "Another model was switched to during this training, and it stays."}
        forgotten = since.get(Change.FORGOTTEN, set())
        uploaders = {user: known for user, known in model.uploaders.items() if user not in forgotten}
        version = models.add(connection, replace(model, uploaders=uploaders), report)
        trained.store(connection)
        if outcome.model and (fitted := dataset.text.text_model):
            text_model.replace(connection, fitted.videos)
    serves = "It serves" if outcome.model else "With the new classifiers, it serves"
    return report | {"version": version, "message": f"{outcome.message} {serves} as version {version}."}


def is_due(site: Site) -> bool:
    """On the operator's schedule, or else when the site has grown by a tenth."""
    schedule = site.settings.retrain
    if schedule == "off":
        return False
    with site.database.read() as connection:
        last: Job | None = jobs.latest(connection, "retrain")
        newest = models.versions(connection)[0]
        size = videos.count(connection)
        quiet = time.time() - changes.last_import(connection) > 60
    waited = time.time() - max(last.created_at if last else 0, newest.created_at)
    if size < LEAST_FITTED + LEAST_CHECKED or not quiet or (last and last.status in ("queued", "running")):
        return False
    if schedule != "auto":
        return waited >= schedule * 3600
    reports = newest.report, (last and last.result) or {}
    # A training under another release's ranker counts for nothing.
    trained_on: int = max(
        one.get("videos", 0) * (one.get("corrects") == shipped().checksum) for one in reports
    )
    grown = abs(size - trained_on)
    return waited > _LEAST_SECONDS_APART and grown >= (
        LEAST_CHECKED if waited > 86_400 else max(50, trained_on / 10)
    )
