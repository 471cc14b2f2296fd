"""Runs the extractors that read a suggestion's text. A change to the text replaces the job."""

import time
from functools import partial

from sqlalchemy import Connection

from app.extractors import registry
from app.extractors.inputs import Inputs
from app.jobs.context import Context
from app.language.tags import fold
from app.service import form_inputs, language_model, pending
from app.storage import extractions, jobs, merges, suggestions, videos
from app.storage.jobs import Job
from app.storage.site import Site


def run(job: Job, context: Context) -> None:
    database, suggestion_id = context.site.database, job.payload["suggestion"]
    extractors = [registry.registered()[name] for name in job.payload["waiting"]]
    with database.write() as connection:
        if not (inputs := _inputs(context.site, connection, suggestion_id)):
            return jobs.remove(connection, job.id)
    for name, found in context.pipeline.run_slowly(
        extractors, form_inputs.completed(inputs, context.terms_cache)
    ):
        with database.write_alone() as connection:
            if not (held := pending.record(connection, job, name, succeeded=found is not None)):
                break
            job = held
            extractions.remove(connection, "suggestion", suggestion_id, name)
            if found and suggestions.find(connection, suggestion_id):
                extractions.put(connection, "suggestion", suggestion_id, [found])
    return None


def _inputs(site: Site, connection: Connection, suggestion_id: str) -> Inputs | None:
    """`None` if the suggestion was erased while the job waited."""
    if not (stored := suggestions.find(connection, suggestion_id)):
        return None
    recent = videos.recent_tags(connection, stored.request.user_id, stored.request.video_id)
    return Inputs(
        stored.request.form(),
        extractions.load(connection, stored.asset_id),
        visual=stored.visual,
        recent_tags=merges.of_tags(connection, map(fold, recent)).applied(recent),
        limited=partial(language_model.limited, site, stored.request.user_id, time.time()),
    )
