"""Takes an upload's keyframes, runs the quick extractors, and completes the suggestion that waits."""

from sqlalchemy import Connection

from app.encoders.base import Space
from app.errors import ReeltagError
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Results
from app.index.matches import VisualMatches
from app.jobs.context import Context
from app.service import pending
from app.storage import assets, extractions, jobs, suggestions
from app.storage.assets import Asset, MediaFeatures
from app.storage.jobs import Job, Queue
from app.storage.site import Site


def run(job: Job, context: Context) -> None:
    """The job has an upload, or else names the asset of a stored video."""
    site, pipeline, visual_cache = context.site, context.pipeline, context.visual_cache
    asset_id, keys = job.payload["asset"], job.payload["uploads"]
    with site.database.read() as connection:
        asset = assets.find(connection, [asset_id]).get(asset_id)
        suggestion = suggestions.find(connection, job.id)
        form = suggestion.request.form() if suggestion else suggestions.form_of_asset(connection, asset_id)
    space = matcher.space if (matcher := visual_cache.latest()) else None
    if asset is None:  # erased while it waited
        features = MediaFeatures([])
    elif keys:
        with site.meter.timing("read"), site.uploads.opened(keys) as paths:
            features = pipeline.read(paths, space, form)
    else:
        features = _stored_features(context, asset, space)
    visual = None
    if suggestion:
        visual = visual_cache.match(features, suggestion.request.user_id, suggestion.request.video_id)

    with site.meter.timing("store"), site.database.revise() as connection:
        if not jobs.change(connection, job, status="done"):
            return
        is_kept = bool(keys) and assets.fill(connection, asset_id, features)
        is_passed_on = is_kept and pending.queue_file(site, connection, job, form, features.results)
        if visual:
            unused = [job.payload["field"]] if visual.is_empty else []
            _finish(site, connection, job, visual, [*unused, *features.failed])
    if is_passed_on:
        site.notify(Queue.SLOW)
    else:
        site.uploads.delete(keys)


def _stored_features(context: Context, asset: Asset, space: Space | None) -> MediaFeatures:
    with context.site.database.read() as connection:
        keyframes, results = assets.keyframes_of(connection, asset), extractions.load(connection, asset.id)
    if space and results.get(KeyframeVectors, space.name) is None:
        results = Results(filter(None, [*results, context.pipeline.encode(keyframes, space)]))
    return MediaFeatures(keyframes, results)


def _finish(site: Site, connection: Connection, job: Job, visual: VisualMatches, degraded: list[str]) -> None:
    suggestions.finish(connection, job.id, visual, degraded)
    pending.queue_form(site, connection, job.id, pending.TYPING_SECONDS)  # by then the first reply is out


def on_failure(site: Site, connection: Connection, job: Job, error: ReeltagError) -> None:
    """If the upload is not at fault, its form still gets the other signals."""
    assets.fail(connection, job.payload["asset"], str(error))
    if error.status < 500:
        suggestions.fail(connection, job.id, error)
    else:
        _finish(site, connection, job, VisualMatches(), [job.payload["field"]])
