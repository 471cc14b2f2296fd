"""Work that repeats in the background."""

import logging
from collections.abc import Callable
from threading import Event, Thread

log = logging.getLogger(__name__)
_PAUSE_AFTER_FAILURE = 1.0


def repeat(chore: Callable[[], object], seconds: float, stopping: Event) -> Thread:
    """Run a chore now and after every pause. A failure, such as a database restart, does not end it."""

    def loop() -> None:
        while not stopping.is_set():
            try:
                chore()
            except Exception:
                log.exception("A background task failed, and will run again")
                stopping.wait(_PAUSE_AFTER_FAILURE)
            stopping.wait(seconds)

    thread = Thread(target=loop, daemon=True)
    thread.start()
    return thread
