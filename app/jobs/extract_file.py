"""Runs the slow extractors on an upload's file, and stores each result as soon as it is there."""

from app.extractors import registry
from app.extractors.inputs import Inputs
from app.jobs.context import Context
from app.service import pending
from app.storage import assets, extractions, jobs, suggestions
from app.storage.jobs import Job, Queue


def run(job: Job, context: Context) -> None:
    site, asset_id, keys = context.site, job.payload["asset"], job.payload["uploads"]
    extractors = [registry.registered()[name] for name in job.payload["waiting"]]
    with site.database.read() as connection:
        asset = assets.find(connection, [asset_id]).get(asset_id)
        keyframes = assets.keyframes_of(connection, asset) if asset else []
        form, results = (
            suggestions.form_of_asset(connection, asset_id),
            extractions.load(connection, asset_id),
        )
    if asset:
        with site.uploads.opened(keys) as paths:
            inputs = Inputs(form, results, paths, keyframes=keyframes)
            for name, found in context.pipeline.run_slowly(extractors, inputs):
                with site.database.write_alone() as connection:
                    if not (held := pending.record(connection, job, name, succeeded=found is not None)):
                        return
                    job = held
                    if found and assets.find(connection, [asset_id]):
                        extractions.put(connection, "asset", asset_id, [found])
                    for suggestion_id in (
                        [] if pending.is_awaited(job) else suggestions.of_asset(connection, asset_id)
                    ):
                        pending.queue_form(site, connection, suggestion_id)
        site.notify(Queue.TEXT)
    else:
        with site.database.write() as connection:
            jobs.change(connection, job, status="done")
    site.uploads.delete(keys)
