"""Users' text as a key. PostgreSQL refuses an index row of more than 2,704 bytes, and SQLite takes any."""

from hashlib import blake2b

_MOST_BYTES = 2_600  # leaves room for the row's header, and the name of a space or a modality


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


def fits_index(*texts: str) -> bool:
    """Two ids always do. A tag may not: folding makes up to 33 bytes of one character."""
    return len("".join(texts).encode()) <= _MOST_BYTES
