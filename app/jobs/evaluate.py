"""Measures every method on the site's newest uploads."""

from typing import Any

from app.runtime.progress import Progress
from app.service import evaluations
from app.storage.jobs import Job
from app.storage.site import Site


def run(site: Site, job: Job, progress: Progress) -> dict[str, Any]:
    return evaluations.of_site(site, progress).as_dict()
