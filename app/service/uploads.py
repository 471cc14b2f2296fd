"""Which uploads are let in: bounded queues, a share for each user, and a cap on waiting bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from app.errors import ReeltagError, TooManyRequests, Unavailable
from app.runtime.logs import request_id
from app.storage import jobs
from app.storage.database import Outage
from app.storage.jobs import Job, Queue
from app.storage.site import Site

USER_SHARE = 0.25
"""Of a queue's places and of the waiting bytes. A user's only upload may be of any size."""
NO_ROOM = "There is no room for another upload until workers have read those that wait. Try again shortly."


class Media(NamedTuple):
    """Files in the store of uploads."""

    field: str
    keys: Sequence[str]
    bytes: int
    began: float
    """When its request arrived."""
    refusal: ReeltagError | None = None
    """Why the files could not be kept. There are then no keys."""


def room(site: Site) -> int:
    """The bytes that arriving uploads may take up."""
    with site.database.read() as connection:
        return site.settings.max_waiting_bytes - jobs.backlog(connection).bytes


def shared(site: Site, queue: Queue, media: Media) -> Media:
    """The media within the workers' reach, or else refused. A form does not wait for the disk."""
    try:
        with site.meter.timing("share"):
            site.uploads.share(media.keys, durably=queue == Queue.MEDIA)
    except Outage as outage:
        site.uploads.delete(media.keys)
        return media._replace(keys=[], refusal=outage)
    return media


def _refusal(
    site: Site, connection: Connection, queue: Queue, user_id: str, size: int
) -> ReeltagError | None:
    settings = site.settings
    places = settings.max_waiting_forms if queue == Queue.UPLOADS else settings.max_waiting_media
    own = jobs.backlog(connection, queue, user_id)
    if own.jobs >= places * USER_SHARE or (
        own.jobs and own.bytes + size > settings.max_waiting_bytes * USER_SHARE
    ):
        return TooManyRequests(
            f"This user has {own.jobs:,} uploads waiting. Try again when some have been read."
        )
    if jobs.backlog(connection, queue).jobs >= places:
        return Unavailable(NO_ROOM)
    if size and jobs.backlog(connection).bytes + size > settings.max_waiting_bytes:
        return Unavailable(NO_ROOM)
    return None


def admit(
    site: Site, connection: Connection, queue: Queue, job_id: str, user_id: str, asset_id: str, media: Media
) -> ReeltagError | None:
    """Queue the reading of an asset, or return why not. Call inside `Database.write_alone`."""
    if refusal := media.refusal or _refusal(site, connection, queue, user_id, media.bytes):
        cause = {TooManyRequests: "user_share", Outage: "storage"}.get(type(refusal), "full")
        site.meter.count("refused_uploads", queue, cause)
        return refusal
    payload = {
        "asset": asset_id,
        "uploads": list(media.keys),
        "field": media.field,
        "request": request_id.get(),
    }
    jobs.enqueue(connection, Job(job_id, queue, "read", payload, bytes=media.bytes, user_id=user_id))
    if media.bytes:
        site.uploads.delete(
            jobs.drop_slow(connection, site.settings.max_waiting_bytes - jobs.backlog(connection).bytes)
        )
    return None
