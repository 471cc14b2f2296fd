"""`reeltag train` and `models`."""

from datetime import datetime
from typing import Annotated

from typer import Option

from app.cli import console


def train(
    tag: Annotated[
        list[str] | None, Option(help="Train only this tag's classifiers, and leave all else as it is.")
    ] = None,
) -> None:
    """Fit a new model to the site's uploads, and switch to it if it is no worse."""
    from app.service import classifiers as classifier_service
    from app.service.models import retrain

    with console.the_site() as site, console.showing_progress() as progress:
        if tag:
            return print(classifier_service.retrain(site, progress, tags=tag))
        report = retrain(site, progress)
    return print(report["message"], report["classifiers"], sep="\n")


def models(
    activate: Annotated[int | None, Option(min=0, help="Roll back, or forward, to this version.")] = None,
    resume: Annotated[bool, Option("--resume", help="Resume automatic training after a rollback.")] = False,
) -> None:
    """List the kept model versions."""
    from app.service import admin

    with console.the_site() as site:
        if activate is not None:
            admin.activate(site, activate)
        if resume:
            admin.lift_hold(site)
        for version, created_at, active, report in admin.versions(site):
            made = (
                f"{datetime.fromtimestamp(created_at):%Y-%m-%d %H:%M}  {report['message']}"
                if version
                else "shipped"
            )
            print(f"{'*' if active else ' '} {version}  {made}")
        if admin.is_held(site):
            print("The rollback holds: no training starts by itself until `reeltag models --resume`.")
