"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Takes a short message. One that ends in "N of M" can fill a bar."""
