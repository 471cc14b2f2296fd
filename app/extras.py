"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.errors import Unavailable


@contextmanager
def needing_extra(feature: str) -> Iterator[None]:
    """Put this around the imports."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Unavailable(
            f"{feature} needs {error.name}. Install it: pip install 'reeltag[content]'"
        ) from error
