"""Spreads work on large read-only data over the cores, without copying the data."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from app.runtime.processes import die_with_parent

T = TypeVar("T")
R = TypeVar("R")
_CHUNK = 50
_inherited: dict[str, Any] = {}


def _inherit(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    die_with_parent()
    _inherited.update(function=function, items=items)


def _call(position: int) -> Any:
    return _inherited["function"](_inherited["items"][position])


def forked_map(function: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    """Like `map`. Only Linux forks safely, and a few items are not worth it."""
    if processes == 1 or len(items) < 6 * _CHUNK or sys.platform != "linux":
        yield from map(function, items)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _inherit, (function, items))
    try:
        yield from pool.map(_call, range(len(items)), chunksize=_CHUNK)
    finally:
        pool.shutdown(cancel_futures=True)
