"""Slow extraction: what is queued for an upload, what is dropped under load, and what is still to come.

An asset and a suggestion each have at most one job. Its payload names the extractors that are `waiting`
and those that have `failed`, so the job alone says what is pending.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import Connection

from app.extractors import registry
from app.extractors.results import Results
from app.records import Form
from app.runtime.logs import request_id
from app.service.uploads import USER_SHARE
from app.storage import extractions, jobs, suggestions
from app.storage.jobs import Job, Queue
from app.storage.site import Site

PATIENCE_SECONDS = 600
"""After this long, a suggestion no longer counts on a job. Its result is still used when it comes."""
TYPING_SECONDS = 1.5
"""For which a form's text must stand still before it is read again."""


class Status(NamedTuple):
    pending: Sequence[str] = ()
    degraded: Sequence[str] = ()


def _is_full(connection: Connection, queue: Queue, user_id: str, places: int) -> bool:
    own, everyones = jobs.backlog(connection, queue, user_id), jobs.backlog(connection, queue)
    return own.jobs >= places * USER_SHARE or everyones.jobs >= places


def _enqueue(site: Site, connection: Connection, job: Job, dropped: bool, delay: float = 0) -> None:
    if dropped:
        site.meter.count("refused_uploads", job.queue, "full")
        job = job._replace(status="failed", error=jobs.DROPPED)
    jobs.enqueue(
        connection, job._replace(payload=job.payload | {"failed": [], "request": request_id.get()}), delay
    )


def queue_file(site: Site, connection: Connection, read: Job, form: Form, results: Results) -> bool:
    """Pass the upload of a finished read on to the slow extractors. False if its files can go."""
    waiting = [one.name for one in registry.enabled(site.settings, slow=True) if one.wants(form, results)]
    if not waiting:
        return False
    asset_id = read.payload["asset"]
    payload = {"asset": asset_id, "uploads": read.payload["uploads"], "waiting": waiting}
    job = Job(
        jobs.OF_ASSET + asset_id, Queue.SLOW, "extract-file", payload, bytes=read.bytes, user_id=read.user_id
    )
    dropped = _is_full(connection, Queue.SLOW, read.user_id or "", site.settings.max_waiting_media)
    dropped |= jobs.backlog(connection, Queue.SLOW).bytes > site.uploads.room()  # half the disk stays free
    _enqueue(site, connection, job, dropped)
    return not dropped


def digest_of_form(form: Form, results: Results) -> str:
    """Changes with what an extractor of the form reads. Choosing a tag is no reason to run it again."""
    silent = _not_awaited()
    read = [
        replace(form, tags=()),
        *(one for one in results if not one.of_form and one.extractor not in silent),
    ]
    return blake2b(repr(read).encode(), digest_size=16).hexdigest()


def queue_form(site: Site, connection: Connection, suggestion_id: str, delay: float = 0) -> bool:
    """Have the form read, unless it is as it was the last time. True if that made a job."""
    extractors = registry.enabled(site.settings, reads_form=True)
    if not extractors or not (stored := suggestions.find(connection, suggestion_id)) or stored.running:
        return False
    form, results = stored.request.form(), extractions.load(connection, stored.asset_id)
    digest, last = digest_of_form(form, results), jobs.find(connection, jobs.OF_SUGGESTION + stored.id)
    if last and last.payload["digest"] == digest:
        return False
    jobs.remove(connection, jobs.OF_SUGGESTION + stored.id)
    waiting, user_id = [one.name for one in extractors if one.wants(form, results)], stored.request.user_id
    dropped = bool(waiting) and _is_full(connection, Queue.TEXT, user_id, site.settings.max_waiting_forms)
    if dropped or not waiting:
        extractions.remove(connection, "suggestion", stored.id)  # they are of a text that is gone
    if waiting:
        payload = {"suggestion": stored.id, "digest": digest, "waiting": waiting}
        job = Job(jobs.OF_SUGGESTION + stored.id, Queue.TEXT, "extract-form", payload, user_id=user_id)
        _enqueue(site, connection, job, dropped, delay)
    return bool(waiting) and not dropped


def record(connection: Connection, job: Job, name: str, succeeded: bool) -> Job | None:
    """The job with one extractor less to wait for, or `None` if this attempt no longer holds it."""
    waiting = [other for other in job.payload["waiting"] if other != name]
    payload = job.payload | {"waiting": waiting, "failed": job.payload["failed"] + [name] * (not succeeded)}
    is_held = jobs.change(connection, job, payload=payload, status="running" if waiting else "done")
    return job._replace(payload=payload) if is_held else None


def _not_awaited() -> set[str]:
    return {name for name, extractor in registry.registered().items() if not extractor.awaited}


def is_awaited(job: Job) -> bool:
    return not _not_awaited().issuperset(job.payload["waiting"])


def status(connection: Connection, suggestion_id: str, asset_id: str | None) -> Status:
    """What a suggestion still waits for, and which slow extractors it must do without."""
    pending, degraded = [], []
    ids = [jobs.OF_ASSET + (asset_id or ""), jobs.OF_SUGGESTION + suggestion_id]
    for job in jobs.find_all(connection, ids):
        is_open = job.status in ("queued", "running") and time.time() - job.created_at < PATIENCE_SECONDS
        degraded += job.payload["failed"]
        if is_open and jobs.live_workers(connection):
            pending += job.payload["waiting"]
        else:
            degraded += job.payload["waiting"]
    silent = _not_awaited() if pending or degraded else set()
    return Status(*([name for name in names if name not in silent] for names in (pending, degraded)))
