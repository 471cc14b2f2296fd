"""From a job's kind to the code that runs it. A new kind takes one file and one line."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection

from app.errors import ReeltagError
from app.jobs import encode, evaluate, extract_file, extract_form, purge, read, retrain, scan
from app.jobs.context import Context
from app.jobs.isolated import in_own_process
from app.storage import jobs
from app.storage.jobs import Job
from app.storage.site import Site


class Handler(NamedTuple):
    run: Callable[[Job, Context], None]
    """Stores its result in the transaction that ends the job."""
    on_failure: Callable[[Site, Connection, Job, ReeltagError], None] | None = None


HANDLERS = {
    "read": Handler(read.run, read.on_failure),
    "extract-file": Handler(extract_file.run),
    "extract-form": Handler(extract_form.run),
    "retrain": Handler(in_own_process(retrain.run)),
    "evaluate": Handler(in_own_process(evaluate.run)),
    "encode": Handler(in_own_process(encode.run)),
    "purge": Handler(in_own_process(purge.run)),
    "scan": Handler(in_own_process(scan.run)),
}


def run(job: Job, context: Context) -> None:
    if job.kind not in HANDLERS:
        raise ReeltagError(f"This worker knows no job of the kind {job.kind!r}. Upgrade every worker.")
    HANDLERS[job.kind].run(job, context)


def give_up(site: Site, job: Job, error: ReeltagError) -> None:
    """End a job with an error."""
    with site.database.write() as connection:
        if not jobs.change(connection, job, status="failed", error=str(error)):
            return
        if (handler := HANDLERS.get(job.kind)) and handler.on_failure:
            handler.on_failure(site, connection, job, error)
    site.uploads.delete(job.payload.get("uploads", []))
