"""`reeltag suggest`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from app.cli import console

if TYPE_CHECKING:
    from app.service.files import Tagged


def suggest(
    files: Annotated[list[Path], Argument(help="Videos, pictures or folders.", exists=True)],
    user: Annotated[str, Option(help="Whose history to use.")] = "me",
    title: Annotated[str, Option()] = "",
    description: Annotated[str, Option()] = "",
    limit: Annotated[int, Option(min=1, max=100)] = 10,
    min_score: Annotated[float, Option(min=0, max=1)] = 0,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object for each file.")] = False,
    output: Annotated[
        Path | None, Option(help="Write a .csv or .jsonl file to review and then import.", dir_okay=False)
    ] = None,
) -> None:
    """Suggest tags for files or a folder. Needs no server, and stores nothing."""
    from app.records import SuggestionRequest, validated
    from app.service import files as file_service

    asked = {
        "user_id": user,
        "title": title,
        "description": description,
        "limit": limit,
        "min_score": min_score,
    }
    request, paths = validated(SuggestionRequest, asked), file_service.media_files(files)
    settings = console.settings()
    console.download_model(settings)
    failed: list[Tagged] = []

    def readable(results: Iterable[Tagged]) -> Iterator[Tagged]:
        for result in results:
            if result.error:
                failed.append(result)
                print(f"reeltag: {result.path}: {result.error}", file=sys.stderr)
            else:
                yield result

    with console.showing_progress() as progress:
        results = readable(file_service.tag_files(settings, paths, request, progress))
        if output:
            file_service.write_review(
                output, results, user, lambda done: progress(f"Tagging: {done:,} of {len(paths):,}")
            )
        for result in () if output else results:
            print(_as_json(result) if as_json else _as_text(result), flush=True)
    if failed:
        raise Exit(1)


def _as_json(result: Tagged) -> str:
    tags = [
        {"tag": tag, "score": round(score, 6), "reasons": [reason.text for reason in reasons]}
        | ({"uri": uri} if uri else {})
        for tag, score, reasons, uri in result.tags
    ]
    return json.dumps(
        {"file": str(result.path), "tags": tags, "degraded": result.degraded}, ensure_ascii=False
    )


def _as_text(result: Tagged) -> str:
    width = max((len(entry.tag) for entry in result.tags), default=0)
    lines = [
        f"  {tag:{width}}  {score:.2f}  {'; '.join(reason.text for reason in reasons)}"
        for tag, score, reasons, _ in result.tags
    ]
    notes = [f"  (no {'pictures' if name == 'video' else name} could be used)" for name in result.degraded]
    return "\n".join([str(result.path), *(lines or ["  no tags"]), *notes])
