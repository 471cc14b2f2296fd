"""What commands share: the site, and a line that shows progress."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from app.runtime.progress import Progress

if TYPE_CHECKING:
    from app.runtime.settings import Settings
    from app.storage.site import Site


def settings() -> Settings:
    from app.runtime.settings import Settings

    return Settings.from_environment()


def the_site() -> AbstractContextManager[Site]:
    from app.storage.site import open_site

    return open_site(settings())


def download_model(chosen: Settings) -> None:
    """Now, with a progress bar, rather than unseen in the middle of the work."""
    if chosen.encoder == "siglip":
        from app.encoders.siglip_files import prepare

        prepare(chosen.model, progress=True)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    import re

    from rich.console import Console
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    console = Console(stderr=True, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Bar(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def show(message: str) -> None:
            share = re.search(r"(\d+) of (\d+)", message.replace(",", ""))
            bar.tasks[0].total = int(share[2]) if share else None
            bar.update(task, description=message, completed=int(share[1]) if share else 0)

        yield show
