"""Runs a long job in a process of its own, which gives its memory back when it ends."""

from collections.abc import Callable
from typing import Any

from app.errors import Conflict
from app.jobs.context import Context
from app.runtime.processes import in_short_lived_process
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.storage import due_jobs, jobs
from app.storage.jobs import Job
from app.storage.site import Site, open_site

LongRun = Callable[[Site, Job, Progress], dict[str, Any] | None]
"""Returns the job's result, if it has one."""


def in_own_process(run: LongRun) -> Callable[[Job, Context], None]:
    return lambda job, context: in_short_lived_process(_to_its_end, run, context.site.settings, job)


def _to_its_end(run: LongRun, settings: Settings, job: Job) -> None:
    with open_site(settings) as site:

        def progress(message: str) -> None:
            with site.database.write() as connection:
                if not jobs.change(connection, job, progress=message):
                    raise Conflict("Another worker has taken the job over.")

        result = run(site, job, progress) or {}
        with site.database.write() as connection:
            if jobs.change(connection, job, status="done", progress=None, result=result):
                due_jobs.settle(connection, job.kind, job.created_at)
