"""Chores that every worker does now and then. Doing one twice does no harm."""

from app.service import background, encoding, retraining
from app.service.site import Site
from app.storage import changes, jobs, reels, suggestions, writing


def tidy(site: Site) -> None:
    with site.database.revise() as connection:
        suggestions.prune(connection)
        reels.drop_unused(connection)
        jobs.prune(connection)
        changes.prune(connection)
        writing.prune_erasures(connection)
        needed = jobs.open_uploads(connection)
    site.uploads.sweep(needed)


def schedule(site: Site) -> None:
    with site.database.read() as connection:
        encoding_now = jobs.latest(connection, "encode", "running")
    if not encoding_now and encoding.is_behind(site):
        background.start(site, "encode")
    if retraining.is_due(site):
        background.start(site, "retrain")
