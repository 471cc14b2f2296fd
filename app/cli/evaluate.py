"""`reeltag evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from app.cli import console


def evaluate(
    train: Annotated[
        Path | None, Argument(help="The corpus. Without it, the site's own data.", exists=True)
    ] = None,
    test: Annotated[Path | None, Argument(help="The uploads to suggest for.", exists=True)] = None,
    as_json: Annotated[bool, Option("--json", help="Print {method: {slice: {metric: value}}}.")] = False,
    html: Annotated[Path | None, Option(help="Also write a report with precision-recall curves.")] = None,
    subscriptions: Annotated[
        Path | None, Option(help="By default, a subscriptions.csv beside TRAIN.", exists=True)
    ] = None,
    method: Annotated[list[str] | None, Option(help="Measure only these.")] = None,
    send: Annotated[
        str, Option(help="The inputs that a suggestion gets.")
    ] = "media,title,description,captions",
    stop_words: Annotated[bool, Option("--stop-words", help="Drop the tags that the thesis drops.")] = False,
) -> None:
    """Measure every method against the tags that uploaders chose. Changes no data."""
    from app.evaluation import report
    from app.evaluation.run import Plan
    from app.service import evaluations

    if train and not test:
        raise BadParameter("Give a TEST file too, or neither file.")
    plan = Plan.of(method or (), send, stop_words)
    with console.showing_progress() as progress:
        if train and test:
            beside = train.with_name("subscriptions.csv")
            followed = subscriptions or (beside if beside.exists() else None)
            result = evaluations.of_files(
                console.settings(), [train, *filter(None, [followed])], test, progress, plan
            )
        else:
            with console.the_site() as site:
                result = evaluations.of_site(site, progress, plan)
    print(json.dumps(result.figures) if as_json else report.as_text(result))
    if html:
        html.write_text(report.as_html(result), encoding="utf-8")
