"""Starts the long jobs that are due."""

import time

from sqlalchemy import Connection

from app.service import admin, long_jobs, vectors, vocabulary
from app.service import models as model_service
from app.service.long_jobs import LongJob
from app.storage import changes, due_jobs, jobs, models
from app.storage.site import Site

_IMPORT_QUIET_SECONDS = 20
_PAUSE_AFTER_FAILURE = 600
_REFIT_SECONDS = 3600  # so that a site with constant deletions is not always training
_PURGE_SECONDS = 10 * 3600  # twice this is less than a day, within which erased data must go


def start_due_jobs(site: Site) -> None:
    with site.database.read() as connection:
        importing = time.time() - changes.last_import(connection) < _IMPORT_QUIET_SECONDS
        may_encode = not importing and _may_start(connection, "encode")  # an import encodes its own keyframes
        refit = site.settings.retrain == "auto" and _lost_weights(connection)
        purge = due_jobs.waited(connection, "purge") > _PURGE_SECONDS and _may_start(connection, "purge")
    if purge:
        long_jobs.start(site, "purge")
    if may_encode and (vectors.is_behind(site) or vocabulary.is_behind(site)):
        long_jobs.start(site, "encode")
    if (refit or model_service.is_due(site)) and not admin.is_held(site):
        long_jobs.start(site, "retrain")


def _lost_weights(connection: Connection) -> bool:
    """A withdrawal takes its owner's weights out of a trained model. The shipped one has none."""
    return (
        due_jobs.waited(connection, "retrain") > _REFIT_SECONDS
        and any(kept.version and kept.active for kept in models.versions(connection))
        and _may_start(connection, "retrain")
    )


def _may_start(connection: Connection, kind: LongJob) -> bool:
    last = jobs.latest(connection, kind)
    if last is None or last.status == "done":
        return True
    return last.status == "failed" and time.time() - last.created_at > _PAUSE_AFTER_FAILURE
