"""Rebuilds the ranker that ships in the package."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from app.cache.text import text_setup
from app.errors import InvalidInput
from app.extractors.language_model.extractor import LanguageModel
from app.extractors.results import Results
from app.fusion import second_stage
from app.fusion.trees import SHIPPED
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.evaluations import import_files
from app.service.models import load_dataset, uploads_of
from app.signals.query import Query
from app.storage.site import scratch_site
from app.training import general
from app.training.dataset import Upload
from app.training.second_stage import general_weights, queries_of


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


def _read_replies(path: Path) -> dict[str, Results]:
    try:
        replies = TypeAdapter(dict[str, list[str]]).validate_json(path.read_bytes())
    except ValidationError:
        raise InvalidInput(f'{path} must hold JSON such as {{"video id": ["tag"]}}.') from None
    return {key: Results([LanguageModel.stored(list(tags), "recorded")]) for key, tags in replies.items()}


def rebuild_second_stage(
    settings: Settings, logs: Sequence[Path], replies: Path, output: Path | None, progress: Progress
) -> Path:
    """Over the trees that ship now, so rebuild those first."""
    recorded = _read_replies(replies)
    answered: list[tuple[Query, Upload]] = []
    for log in logs:
        with scratch_site(settings) as site:
            import_files(site, [log], progress)
            dataset = load_dataset(site, progress, sample=1)
            with site.database.read() as connection:
                found = uploads_of(connection, dataset, list(recorded))
        uploads = [upload._replace(results=recorded[upload.video.id]) for upload in found]
        answered.extend(queries_of(replace(dataset, uploads=uploads)))
    if len(answered) < 2:
        raise InvalidInput(f"{replies} names too few videos of these logs. Check its ids.")
    progress(f"Fitting the second stage to {len(answered):,} replies")
    output = output or Path(str(second_stage.SHIPPED))
    output.write_text(json.dumps(general_weights(answered), indent=2) + "\n")
    return output
