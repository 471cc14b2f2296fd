"""Proposes tags for the back catalogue. Another attempt goes on where the last one ended."""

from typing import Any

from app.cache.corpus import PassingCorpusCache
from app.runtime.progress import Progress
from app.service import proposals
from app.storage.jobs import Job
from app.storage.site import Site


def run(site: Site, job: Job, progress: Progress) -> dict[str, Any]:
    return proposals.scan(PassingCorpusCache(site), job.payload["fewer_than"], progress)._asdict()
