"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
SPAWN = multiprocessing.get_context("spawn")


def die_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=watch, daemon=True).start()


def _step_back() -> None:
    die_with_parent()
    os.nice(10)


def in_short_lived_process(function: Callable[..., T], *arguments: Any) -> T:
    """Run heavy work at low priority, and get its memory back afterwards."""
    with ProcessPoolExecutor(1, SPAWN, initializer=_step_back) as pool:
        return pool.submit(function, *arguments).result()
