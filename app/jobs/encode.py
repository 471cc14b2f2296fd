"""Gives stored keyframes and the operator's terms the vectors of the configured encoders."""

from app.runtime.progress import Progress
from app.service import vectors, vocabulary
from app.storage.jobs import Job
from app.storage.site import Site


def run(site: Site, job: Job, progress: Progress) -> None:
    vectors.align(site, progress)
    vocabulary.embed(site, progress)
