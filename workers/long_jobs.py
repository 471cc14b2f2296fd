"""Jobs that run in a process of their own."""

from typing import Any

from sqlalchemy import Connection

from app.errors import Conflict
from app.jobs import purge
from app.runtime.settings import Settings
from app.service import admin, evaluations, models, vectors
from app.storage import due_jobs, jobs
from app.storage.jobs import Job
from app.storage.site import open_site

_SWITCHED = "Switching"


def run_long_job(settings: Settings, job: Job) -> None:
    with open_site(settings) as site:

        def progress(message: str) -> None:
            with site.database.write() as connection:
                if not jobs.change(connection, job, progress=message):
                    raise Conflict("Another worker has taken the job over.")

        def is_held(connection: Connection) -> bool:
            return jobs.change(connection, job, progress=_SWITCHED)

        result: dict[str, Any] = {}
        newest = admin.versions(site)[0]
        if job.progress == _SWITCHED and newest.created_at > job.created_at:
            # An earlier attempt made the switch, and died before it could say so.
            result = newest.report | {"version": newest.version}
        elif job.kind == "retrain":
            result = models.retrain(site, progress, is_held)
        elif job.kind == "evaluate":
            result = evaluations.of_site(site, progress).as_dict()
        elif job.kind == "purge":
            purge.purge(site, progress)
        else:
            vectors.align(site, progress)
        with site.database.write() as connection:
            if jobs.change(connection, job, status="done", progress=None, result=result):
                due_jobs.settle(connection, job.kind, job.created_at)
