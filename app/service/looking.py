"""A worker's part in a suggestion, or in a video's media."""

from sqlalchemy import Connection

from app.classifiers.senses import Percept
from app.errors import ReeltagError
from app.gallery.sighting import Sighting
from app.lookout import Lookout
from app.service import describing
from app.service.eyes import Eyes
from app.service.site import Site
from app.service.watch import Watch
from app.storage import classifiers, jobs, reels, suggestions
from app.storage.jobs import Job, Queue
from app.storage.reels import Reading


def sight(watch: Watch, reading: Reading, user_id: str, without: str | None = None) -> Sighting:
    space, recogniser = watch.learned.latest()
    return recogniser.add_to(
        _search(watch, reading, user_id, without),
        reading.vectors if reading.space == space else None,
        Percept(sound=reading.sound, descriptor=reading.descriptor),
        user_id if without else None,
    )


def _search(watch: Watch, reading: Reading, user_id: str, without: str | None) -> Sighting:
    lookout = watch.latest()
    if lookout is None or reading.vectors is None or reading.space != lookout.space:
        return Sighting()
    with watch.site.meter.timing("search"):
        return lookout.sight(
            [keyframe.seconds for keyframe in reading.keyframes], reading.vectors, user_id, without
        )


def _stored_reading(site: Site, eyes: Eyes, reel: reels.Reel, lookout: Lookout | None) -> Reading:
    space = lookout.space if lookout else None
    with site.database.read() as connection:
        keyframes = reels.keyframes_of(connection, reel)
        vectors = reels.vectors_of(connection, reel.id, space) if space else None
        _, sound, descriptor = classifiers.summaries_of(connection, reel.id)
    reading = eyes.encode(keyframes, space) if vectors is None else Reading(keyframes, space, vectors)
    return reading._replace(sound=sound, descriptor=descriptor)


def look(job: Job, eyes: Eyes, watch: Watch) -> None:
    """Read the job's upload or stored reel, and complete the suggestion that waits for it, if any."""
    site, reel_id, keys = watch.site, job.payload["reel"], job.payload["uploads"]
    with site.database.read() as connection:
        reel = reels.find(connection, [reel_id]).get(reel_id)
        suggestion = suggestions.find(connection, job.id)
    lookout = watch.latest()
    if reel is None:  # erased while it waited
        reading = Reading([])
    elif keys:
        with site.meter.timing("read"), site.uploads.opened(keys) as paths:
            reading = eyes.read(paths, lookout.space if lookout else None)
    else:
        reading = _stored_reading(site, eyes, reel, lookout)
    sighting = (
        sight(watch, reading, suggestion.request.user_id, suggestion.request.video_id) if suggestion else None
    )
    more = bool(site.settings.descriptor and reel and keys)
    with site.meter.timing("store"), site.database.revise() as connection:
        if not (
            describing.follow_up(connection, job) if more else jobs.change(connection, job, status="done")
        ):
            return
        if keys:
            reels.fill(connection, reel_id, reading)
        if sighting:
            suggestions.finish(
                connection, job.id, sighting, [job.payload["field"]] if sighting.is_empty else []
            )
    if more:
        site.ring(Queue.MEDIA)
    else:
        site.uploads.delete(keys)


def give_up(site: Site, job: Job, error: ReeltagError) -> None:
    """End any job with an error. If the upload is not at fault, its form still gets the other signals."""
    with site.database.write() as connection:
        if not jobs.change(connection, job, status="failed", error=str(error)):
            return
        if job.kind == "look":
            _fail_look(connection, job, error)
    site.uploads.delete(job.payload.get("uploads", []))


def _fail_look(connection: Connection, job: Job, error: ReeltagError) -> None:
    reels.fail(connection, job.payload["reel"], str(error))
    if error.status < 500:
        suggestions.fail(connection, job.id, error)
    else:
        suggestions.finish(connection, job.id, Sighting(), [job.payload["field"]])
