"""What a Decoder and its subprocess say to each other.

A Call is answered by any number of yielded values, then by exactly one Finished.
"""

from dataclasses import dataclass

CANCEL = None
"""Asks the running call to finish early. It is ignored between calls."""


@dataclass(frozen=True)
class Call:
    function: str
    """As "module:function"."""
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Finished:
    error: Exception | None = None
