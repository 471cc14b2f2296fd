"""Starts the long jobs that are due."""

import time

from app.service import background, encoding, retraining
from app.service.site import Site
from app.storage import changes, jobs

_IMPORT_QUIET_SECONDS = 20
_PAUSE_AFTER_FAILURE = 600


def start_due_jobs(site: Site) -> None:
    if _may_encode(site) and encoding.is_behind(site):
        background.start(site, "encode")
    if retraining.is_due(site):
        background.start(site, "retrain")


def _may_encode(site: Site) -> bool:
    """An import encodes its own keyframes."""
    with site.database.read() as connection:
        last, imported = jobs.latest(connection, "encode"), changes.last_import(connection)
    if time.time() - imported < _IMPORT_QUIET_SECONDS:
        return False
    if last is None or last.status == "done":
        return True
    return last.status == "failed" and time.time() - last.created_at > _PAUSE_AFTER_FAILURE
