"""`reeltag worker`."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from app.cli import console

QueueName = StrEnum("QueueName", ["uploads", "media", "training"])  # the real ones are slow to import


def worker(
    queue: Annotated[list[QueueName] | None, Option(help="Serve only this queue. Can be repeated.")] = None,
) -> None:
    """Run a worker. A service that has REELTAG_REDIS_URL set needs at least one."""
    from app.runtime.logs import configure_logging
    from app.storage.jobs import Queue
    from workers.distributed import run

    settings = console.settings()
    configure_logging(settings.log_level)
    console.download_model(settings)
    run(settings, [Queue(name) for name in dict.fromkeys(queue or QueueName)])
