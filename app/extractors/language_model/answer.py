"""The language model's tags, as they are stored."""

from collections.abc import Iterable
from zlib import crc32

from app.language.tags import fold

Answer = list[str | int]
"""Likeliest first. A recent tag of the uploader's stands as its checksum, so it goes with its videos."""


def _checksum(tag: str) -> int:
    return crc32(fold(tag).encode())


def answer_of(tags: Iterable[str], recent_tags: Iterable[str], own_text: str) -> Answer:
    """`own_text` is what the upload itself says."""
    recent, text = set(map(fold, recent_tags)), fold(own_text)
    return [_checksum(tag) if fold(tag) in recent and fold(tag) not in text else tag for tag in tags]


def tags_of(answer: Answer, own_tags: Iterable[str]) -> list[str]:
    """Without those recent tags that are not among `own_tags` any more."""
    known = {_checksum(tag): tag for tag in own_tags}
    return [
        known[tag] if isinstance(tag, int) else tag for tag in answer if tag in known or isinstance(tag, str)
    ]
