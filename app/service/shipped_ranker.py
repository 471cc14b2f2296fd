"""Rebuilds the ranker that ships in the package."""

import gzip
from collections.abc import Sequence
from pathlib import Path

from app.cache.text import text_setup
from app.fusion.trees import SHIPPED
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.evaluations import import_files
from app.service.models import load_dataset
from app.storage.site import scratch_site
from app.training import general


def rebuild(settings: Settings, logs: Sequence[Path], output: Path | None, progress: Progress) -> Path:
    rounds = []
    for log in logs:
        with scratch_site(settings) as site:
            import_files(site, [log], progress)
            rounds += general.rounds_of(load_dataset(site, progress, refresh=True), settings.lanes, progress)
    rounds += general.rounds_of_examples(text_setup(settings), settings.lanes)
    progress("Fitting the ranker")
    output = output or Path(str(SHIPPED))
    output.write_bytes(gzip.compress(general.fit(rounds, settings.lanes).text.encode(), mtime=0))
    return output
