"""Libraries that only some features need."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from app.errors import Unavailable


def _install_command() -> str:
    """For this very environment. It names the libraries, since reeltag itself is on no package index."""
    from importlib.metadata import requires  # slow to import

    declared = (line.partition(";") for line in requires("reeltag") or ())
    libraries = [library.strip() for library, _, marker in declared if "content" in marker]
    installer = (
        [sys.executable, "-m", "pip", "install"]
        if find_spec("pip")
        else ["uv", "pip", "install", "--python", sys.executable]  # its environments have no pip
    )
    return shlex.join([*installer, *libraries])


@contextmanager
def needing_extra(feature: str) -> Iterator[None]:
    """Put this around the imports."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Unavailable(f"{feature} needs the `content` extra. Run: {_install_command()}") from error
