"""Runs the sync on MediaCMS's own Celery workers: after each change, and twice a minute to catch up."""

import logging
import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from celery import current_app, shared_task
from reeltag_client import Client, ReeltagError

from mediacms_reeltag import service, sync
from mediacms_reeltag.models import Change, Kind

log = logging.getLogger(__name__)
EVERY_SECONDS = 30
"""Also how long one task goes on, so that tasks do not pile up on the workers."""
_QUEUE = "short_tasks"
_FILE_SECONDS = 3_300  # within the lease of a file


def _repeat(step: Callable[[Client], object]) -> None:
    deadline = time.monotonic() + EVERY_SECONDS
    with service.connect() as reeltag:
        try:
            while step(reeltag) and time.monotonic() < deadline:
                pass
        except ReeltagError as error:
            log.warning("reeltag will be tried again: %s", error)


def _send_changes() -> None:
    _repeat(sync.send_next_change)
    if Change.objects.filter(kind=Kind.FILE).exists():
        send_files.apply_async(expires=EVERY_SECONDS)


def _send_files() -> None:
    _repeat(sync.send_next_file)


def _apply_accepted_tags() -> None:
    _repeat(lambda reeltag: sum(1 for _ in islice(sync.apply_accepted_tags(reeltag), 100)))


_task = partial(shared_task, queue=_QUEUE, ignore_result=True)
send_changes = _task(name="reeltag_send_changes")(_send_changes)
send_files = _task(name="reeltag_send_files", soft_time_limit=_FILE_SECONDS)(_send_files)
apply_accepted_tags = _task(name="reeltag_apply_accepted_tags")(_apply_accepted_tags)


def schedule() -> None:
    for task in (send_changes, apply_accepted_tags):
        current_app.add_periodic_task(
            EVERY_SECONDS, task.s(), name=task.name, expires=EVERY_SECONDS, queue=_QUEUE
        )
