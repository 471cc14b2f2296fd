"""Tags for files on this machine, without a server."""

import json
import mimetypes
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from app.cache.corpus import CorpusCache
from app.cache.text import missing_models
from app.cache.visual import VisualCache
from app.cache.vocabulary import OwnTermsCache
from app.errors import InvalidInput, TooLarge
from app.extractors import registry
from app.extractors.inputs import Inputs
from app.extractors.results import Results
from app.fusion.policy import Suggested
from app.importers import captions, spreadsheet, tagcell
from app.importers.options import Options
from app.records import SuggestionRequest
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service import form_inputs, suggestions, vectors
from app.service.extraction import ExtractionPipeline
from app.storage import videos
from app.storage.site import has_site, open_site, scratch_site

_UNLISTED_SUFFIXES = {
    ".mkv",
    ".flv",
    ".wmv",
    ".mts",
    ".m2ts",
    ".ts",
    ".ogv",
    ".m4v",
    ".m4a",
    ".3gp",
    ".mxf",
    ".vob",
    ".webp",
}


class Tagged(NamedTuple):
    path: Path
    tags: Sequence[Suggested] = ()
    degraded: Sequence[str] = ()
    error: str | None = None


def _is_media(path: Path) -> bool:
    kind = (mimetypes.guess_type(path)[0] or "").partition("/")[0]
    named_so = kind in ("video", "audio", "image") or path.suffix.lower() in _UNLISTED_SUFFIXES
    return named_so and path.is_file() and not path.name.startswith(".")


def media_files(named: Sequence[Path]) -> list[Path]:
    """The named files, and the media in and below the named folders."""
    found = [
        file
        for path in named
        for file in (sorted(filter(_is_media, path.rglob("*"))) if path.is_dir() else [path])
    ]
    if not found:
        raise InvalidInput("There are no videos, sounds or pictures in that folder.")
    return found


def tag_files(
    settings: Settings, paths: Sequence[Path], request: SuggestionRequest, progress: Progress = lambda _: None
) -> Iterator[Tagged]:
    """With the site's knowledge if there is a site, and else with the starter vocabulary alone."""
    with (
        (open_site if has_site(settings) else scratch_site)(settings) as site,
        ExtractionPipeline(site) as pipeline,
    ):
        space, corpus_cache, visual_cache = vectors.active_space(site), CorpusCache(site), VisualCache(site)
        terms_cache = OwnTermsCache(site)
        slow = [*registry.enabled(settings, slow=True), *registry.enabled(settings, reads_form=True)]
        with site.database.read() as connection:
            recent_tags = videos.recent_tags(connection, request.user_id, None)

        def tag(path: Path) -> Tagged:
            asked = request.model_copy(update={"filename": os.fsencode(path.name).decode(errors="replace")})
            try:
                if beside := captions.beside(path, asked.title):
                    asked = asked.model_copy(update={"captions": captions.read(beside, Options())})
                features = pipeline.read([path], space, form := asked.form())
            except (InvalidInput, TooLarge) as error:
                return Tagged(path, error=str(error))
            visual, results = visual_cache.match(features, request.user_id), features.results
            degraded = [*["video"] * visual.is_empty, *missing_models(settings), *features.failed]
            inputs = Inputs(
                form, results, [path], keyframes=features.keyframes, visual=visual, recent_tags=recent_tags
            )
            for extractor in slow:
                if extractor.awaited and extractor.wants(form, results):
                    progress(f"Extracting {extractor.name} from {asked.filename}")
                    given = replace(inputs, results=results)
                    given = form_inputs.completed(given, terms_cache) if extractor.reads_form else given
                    [(name, found)] = pipeline.run_slowly([extractor], given)
                    results = Results(filter(None, [*results, found]))
                    degraded += [] if found else [name]
            return Tagged(path, suggestions.rank(corpus_cache, asked, visual, results), degraded)

        pool = ThreadPoolExecutor(settings.lanes)
        try:
            yield from pool.map(tag, paths)
        finally:
            pool.shutdown(cancel_futures=True)


def write_review(
    output: Path, results: Iterable[Tagged], user_id: str, progress: Callable[[int], None]
) -> None:
    """A file in the import format. It never replaces one, which may hold someone's review."""
    if output.suffix.lower() not in (".csv", ".jsonl"):
        raise InvalidInput("--output must end in .csv or .jsonl.")
    if output.exists():
        raise InvalidInput(f"{output} exists already. Delete it, or choose another name.")

    def rows() -> Iterator[tuple[str, list[str]]]:
        for done, result in enumerate(results, 1):
            progress(done)
            yield (
                Path(os.path.relpath(result.path, output.parent)).as_posix(),
                [entry.tag for entry in result.tags],
            )

    if output.suffix.lower() == ".csv":
        cells = ([name, user_id, name, tagcell.join(tags)] for name, tags in rows())
        return spreadsheet.write_csv(output, chain([["id", "user_id", "media", "tags"]], cells))
    with output.open("w", encoding="utf-8") as file:
        for name, tags in rows():
            print(
                json.dumps({"id": name, "user_id": user_id, "media": name, "tags": tags}, ensure_ascii=False),
                file=file,
            )
    return None
