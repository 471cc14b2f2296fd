"""Jobs that run in a process of their own."""

from typing import Any

from sqlalchemy import Connection

from app.errors import Conflict
from app.service import administering, encoding, evaluating, purging, retraining
from app.service.site import open_site
from app.settings import Settings
from app.storage import dues, jobs
from app.storage.jobs import Job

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
        newest = administering.versions(site)[0]
        if job.progress == _SWITCHED and newest.created_at > job.created_at:
            # An earlier attempt made the switch, and died before it could say so.
            result = newest.report | {"version": newest.version}
        elif job.kind == "retrain":
            result = retraining.retrain(site, progress, is_held)
        elif job.kind == "evaluate":
            result = evaluating.of_site(site, progress).as_dict()
        elif job.kind == "purge":
            purging.purge(site, progress)
        else:
            encoding.align(site, progress)
        with site.database.write() as connection:
            if jobs.change(connection, job, status="done", progress=None, result=result):
                dues.settle(connection, job.kind, job.created_at)
