"""Fits a new model, and switches to it while the job is still this attempt's."""

from typing import Any

from app.runtime.progress import Progress
from app.service import admin, models
from app.storage import jobs
from app.storage.jobs import Job
from app.storage.site import Site

_SWITCHED = "Switching"


def run(site: Site, job: Job, progress: Progress) -> dict[str, Any]:
    newest = admin.versions(site)[0]
    if job.progress == _SWITCHED and newest.created_at > job.created_at:
        # An earlier attempt made the switch, and died before it could say so.
        return newest.report | {"version": newest.version}
    return models.retrain(site, progress, lambda connection: jobs.change(connection, job, progress=_SWITCHED))
