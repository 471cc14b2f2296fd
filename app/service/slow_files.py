"""Slow extraction in the foreground, for files that are on this machine."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from app.extractors import registry
from app.extractors.inputs import Inputs
from app.runtime.progress import Progress
from app.service.extraction import ExtractionPipeline
from app.storage import assets, extractions, videos
from app.storage.site import Site


def extract(site: Site, files: Mapping[str, Path], progress: Progress, awaited_only: bool = False) -> None:
    """For those of these videos whose keyframes were imported, and that lack a slow extractor's result."""
    slow = [one for one in registry.enabled(site.settings, slow=True) if one.awaited or not awaited_only]
    if not slow:
        return

    def complete(video_id: str) -> None:
        with site.database.read() as connection:
            video = videos.find(connection, [video_id]).get(video_id)
            asset = video and assets.find(connection, [video.asset_id]).get(video.asset_id or "")
            if not video or not asset or not asset.source:
                return
            form, results = video.form(), extractions.load(connection, asset.id)
            missing = [one for one in slow if one.name not in results and one.wants(form, results)]
            keyframes = assets.keyframes_of(connection, asset) if missing else []
        for _, found in pipeline.run_slowly(
            missing, Inputs(form, results, [files[video_id]], keyframes=keyframes)
        ):
            with site.database.write() as connection:
                if found and assets.find(connection, [asset.id]):
                    extractions.put(connection, "asset", asset.id, [found])

    names = ", ".join(extractor.name for extractor in slow)
    with ExtractionPipeline(site) as pipeline:
        pool = ThreadPoolExecutor(site.settings.lanes)
        try:
            progress(f"Tags and keyframes are in. Extracting {names}")
            for done, _ in enumerate(pool.map(complete, files), 1):
                progress(f"Tags and keyframes are in. Extracting {names}: {done:,} of {len(files):,}")
        finally:
            pool.shutdown(cancel_futures=True)
