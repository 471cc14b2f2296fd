"""Work that repeats in the background."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from app.errors import Unavailable

log = logging.getLogger(__name__)
_PAUSE_AFTER_FAILURE = 1.0
_LATEST_RETRY = 30.0


def repeat(task: Callable[[], object], seconds: float, stopping: Event) -> Thread:
    """Run a task now and after every pause. A failure, such as a database restart, does not end it."""

    def loop() -> None:
        failure = None  # logged once, however long it lasts
        while not stopping.is_set():
            try:
                task()
                failure = None
            except Exception as error:
                if str(error) != failure:
                    unexpected = error if not isinstance(error, Unavailable) else None
                    log.error("A background task will be tried again. %s", error, exc_info=unexpected)
                failure = str(error)
            stopping.wait(seconds if failure is None else min(seconds + _PAUSE_AFTER_FAILURE, _LATEST_RETRY))

    thread = Thread(target=loop, daemon=True)
    thread.start()
    return thread
