"""Training as a job: when it is due, what it reads, and the switch to its result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from app.errors import Conflict
from app.progress import Progress
from app.service import classifying, encoding
from app.service.mirror import load_corpus
from app.service.site import Site
from app.service.watch import load_lookout
from app.storage import changes, classifiers, jobs, models, reels, users, videos
from app.storage.changes import Change
from app.storage.jobs import Job
from app.training.archive import Archive, Upload
from app.training.train import LEAST_CHECKED, LEAST_FITTED, SAMPLE, train

_LEAST_SECONDS_APART = 600
_MOST_PICTURED = 50_000
"""The newest videos whose keyframes a replay can match. It holds the whole corpus beside them."""


def uploads_of(connection: Connection, archive: Archive, video_ids: Sequence[str]) -> list[Upload]:
    stored = videos.find(connection, video_ids)
    found = reels.find(connection, (video.reel_id for video in stored.values()))
    uploads = []
    for video in filter(None, map(stored.get, video_ids)):
        reel = found.get(video.reel_id or "")
        vectors = (
            reels.vectors_of(connection, reel.id, archive.lookout.space) if reel and archive.lookout else None
        )
        sound = classifiers.summaries_of(connection, reel.id).sound if reel else None
        uploads.append(Upload(video.as_video(), (reel and reel.seconds) or (), vectors, sound))
    return uploads


def load_archive(site: Site, progress: Progress, sample: int = SAMPLE, refresh: bool = False) -> Archive:
    """The site with its newest tagged uploads. `refresh` first brings its vectors up to date."""
    if refresh:
        encoding.align(site, progress)
    progress("Loading videos")
    with site.database.read() as connection:
        corpus = load_corpus(connection)
        corpus.subscribed_at = users.subscription_times(connection)
    if refresh:
        encoding.embed_site_tags(site, corpus, progress)
    with site.database.read() as connection:
        recognisers = classifying.for_replay(connection, site.settings)
        lookout = load_lookout(connection, site.settings, newest=_MOST_PICTURED)
        archive = Archive(corpus, [], lookout, recognisers)
        return replace(archive, uploads=uploads_of(connection, archive, corpus.newest_tagged(sample)))


def retrain(
    site: Site, progress: Progress, may_commit: Callable[[Connection], bool] = bool
) -> dict[str, Any]:
    """Fit, check and switch. Until the last transaction, nothing that serves is touched."""
    with site.database.read() as connection:
        began = changes.position(connection).revision
        current, size = models.active(connection), videos.count(connection)
        has_classifiers = bool(classifiers.labels(connection, active=True))
    archive = load_archive(site, progress, refresh=True)
    outcome = train(archive, current, site.settings.lanes, progress)
    rejected = outcome.checked and not outcome.model
    trained = None if rejected else classifying.fit(site, progress)
    report: dict[str, Any] = {
        "message": outcome.message,
        "version": None,
        "videos": size,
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
    trained_on: int = max(newest.report.get("videos", 0), ((last and last.result) or {}).get("videos", 0))
    grown = abs(size - trained_on)
    return waited > _LEAST_SECONDS_APART and grown >= (
        LEAST_CHECKED if waited > 86_400 else max(50, trained_on / 10)
    )
