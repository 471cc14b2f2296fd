"""Jobs that run in a process of their own."""

from typing import Any

from sqlalchemy import Connection

from app.service import encoding, evaluating, retraining
from app.service.site import open_site
from app.settings import Settings
from app.storage import jobs
from app.storage.jobs import Job


def run_long_job(settings: Settings, job: Job) -> None:
    with open_site(settings) as site:

        def progress(message: str) -> None:
            with site.database.write() as connection:
                jobs.change(connection, job, progress=message)

        def is_held(connection: Connection) -> bool:
            return jobs.change(connection, job, progress="Switching")

        result: dict[str, Any] = {}
        if job.kind == "retrain":
            result = retraining.retrain(site, progress, is_held)
        elif job.kind == "evaluate":
            result = evaluating.of_site(site, progress).as_dict()
        else:
            encoding.align(site, progress)
        with site.database.write() as connection:
            jobs.change(connection, job, status="done", progress=None, result=result)
