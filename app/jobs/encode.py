"""Gives stored keyframes the vectors of the configured encoder."""

from app.runtime.progress import Progress
from app.service import vectors
from app.storage.jobs import Job
from app.storage.site import Site


def run(site: Site, job: Job, progress: Progress) -> None:
    vectors.align(site, progress)
