"""A worker's part in a suggestion, or in a video's media."""

from sqlalchemy import Connection

from app.cache.visual import VisualCache
from app.errors import ReeltagError
from app.index.matches import VisualMatches
from app.service import descriptors
from app.service.extraction import ExtractionPipeline
from app.signals.visual_matcher import VisualMatcher
from app.storage import assets, classifiers, jobs, suggestions
from app.storage.assets import MediaFeatures
from app.storage.jobs import Job, Queue
from app.storage.site import Site


def _stored_features(
    site: Site, pipeline: ExtractionPipeline, asset: assets.Asset, matcher: VisualMatcher | None
) -> MediaFeatures:
    space = matcher.space if matcher else None
    with site.database.read() as connection:
        keyframes = assets.keyframes_of(connection, asset)
        vectors = assets.vectors_of(connection, asset.id, space) if space else None
        _, sound, descriptor = classifiers.summaries_of(connection, asset.id)
    features = (
        pipeline.encode(keyframes, space) if vectors is None else MediaFeatures(keyframes, space, vectors)
    )
    return features._replace(sound=sound, descriptor=descriptor)


def run(job: Job, pipeline: ExtractionPipeline, visual_cache: VisualCache) -> None:
    """Read the job's upload or stored asset, and complete the suggestion that waits for it, if any."""
    site, asset_id, keys = visual_cache.site, job.payload["asset"], job.payload["uploads"]
    with site.database.read() as connection:
        asset = assets.find(connection, [asset_id]).get(asset_id)
        suggestion = suggestions.find(connection, job.id)
    matcher = visual_cache.latest()
    if asset is None:  # erased while it waited
        features = MediaFeatures([])
    elif keys:
        with site.meter.timing("read"), site.uploads.opened(keys) as paths:
            features = pipeline.read(paths, matcher.space if matcher else None)
    else:
        features = _stored_features(site, pipeline, asset, matcher)
    visual = (
        visual_cache.match(features, suggestion.request.user_id, suggestion.request.video_id)
        if suggestion
        else None
    )
    more = bool(site.settings.descriptor and asset and keys)
    with site.meter.timing("store"), site.database.revise() as connection:
        if not (
            descriptors.follow_up(connection, job) if more else jobs.change(connection, job, status="done")
        ):
            return
        if keys:
            assets.fill(connection, asset_id, features)
        if visual:
            suggestions.finish(connection, job.id, visual, [job.payload["field"]] if visual.is_empty else [])
    if more:
        site.notify(Queue.MEDIA)
    else:
        site.uploads.delete(keys)


def give_up(site: Site, job: Job, error: ReeltagError) -> None:
    """End any job with an error. If the upload is not at fault, its form still gets the other signals."""
    with site.database.write() as connection:
        if not jobs.change(connection, job, status="failed", error=str(error)):
            return
        if job.kind == "read":
            _fail_read(connection, job, error)
    site.uploads.delete(job.payload.get("uploads", []))


def _fail_read(connection: Connection, job: Job, error: ReeltagError) -> None:
    assets.fail(connection, job.payload["asset"], str(error))
    if error.status < 500:
        suggestions.fail(connection, job.id, error)
    else:
        suggestions.finish(connection, job.id, VisualMatches(), [job.payload["field"]])
