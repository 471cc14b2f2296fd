"""Extracting the paper's descriptor, which reads a whole file, when nobody is waiting."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

from app.descriptor import codebook
from app.descriptor.codebook import Codebook
from app.errors import InvalidInput, TooLarge
from app.runtime.arrays import Floats
from app.runtime.progress import Progress
from app.service.extraction import ExtractionPipeline
from app.storage import assets, classifiers, jobs, videos
from app.storage.jobs import Job, Queue
from app.storage.site import Site

_LEARNING = Lock()


def _codebook(site: Site) -> Codebook:
    """Learned once, when it is first needed: the uploads are gone by the time that a better one could be."""
    with _LEARNING:
        with site.database.read() as connection:
            data = classifiers.codebook(connection)
            sample = [] if data else assets.sample_keyframes(connection, codebook.PICTURES)
        if data is None:
            data = codebook.learn([keyframe.picture() for keyframe in sample]).to_bytes()
            with site.database.revise() as connection:
                data = classifiers.keep_first_codebook(connection, data)
    return Codebook.from_bytes(data)


def _describe(site: Site, pipeline: ExtractionPipeline, asset_id: str, paths: Sequence[Path]) -> None:
    """A file that gave keyframes but cannot be played through goes without a descriptor."""
    arguments = [path.absolute() for path in paths], _codebook(site)
    with suppress(InvalidInput, TooLarge), pipeline.decoder() as decoder:
        yielded: list[Floats] = list(decoder.run("app.descriptor.extraction:describe", *arguments))
        with site.database.revise() as connection:
            assets.put_summary(connection, asset_id, "descriptor", yielded[-1])


def follow_up(connection: Connection, look: Job) -> bool:
    """Turn a finished look into the job that describes its upload. Like `jobs.change`, it may be too late."""
    waiting = {"status": "queued", "attempts": 0, "lease_until": None}
    return jobs.change(connection, look, kind="describe", queue=Queue.MEDIA, **waiting)


def describe_upload(site: Site, job: Job, pipeline: ExtractionPipeline) -> None:
    with site.uploads.opened(job.payload["uploads"]) as paths:
        _describe(site, pipeline, job.payload["asset"], paths)
    with site.database.write() as connection:
        if not jobs.change(connection, job, status="done"):
            return
    site.uploads.delete(job.payload["uploads"])


def describe_files(site: Site, files: Mapping[str, Path], progress: Progress) -> None:
    """For those of these videos whose keyframes were imported, and that have no descriptor yet."""
    with site.database.read() as connection:
        stored = videos.find(connection, files).values()
        found = assets.find(connection, (video.asset_id for video in stored))
        missing = [
            (asset.id, [files[video.id]])
            for video in stored
            if (asset := found.get(video.asset_id or "")) and asset.source
            if classifiers.summaries_of(connection, asset.id).descriptor is None
        ]
    with ExtractionPipeline(site) as pipeline:
        pool = ThreadPoolExecutor(site.settings.lanes)
        try:
            for done, _ in enumerate(pool.map(lambda pair: _describe(site, pipeline, *pair), missing)):
                progress(f"Tags and keyframes are in. Describing: {done:,} of {len(missing):,}")
        finally:
            pool.shutdown(cancel_futures=True)
