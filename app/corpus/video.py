"""A video as the corpus holds it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Audience(IntEnum):
    """Whom a video informs."""

    NOBODY = 0
    """It was deleted or replaced."""
    OWNER = 1
    UNSTATED = 2
    """Its owner, and others through the tags that are common on the site."""
    PUBLIC = 3

    @classmethod
    def of(cls, visibility: str | None) -> "Audience":
        return AUDIENCES.get(visibility or "", cls.OWNER)


AUDIENCES = {"": Audience.UNSTATED, "public": Audience.PUBLIC}
"""Any other visibility informs the owner alone."""


class Video(NamedTuple):
    id: str
    owner: str
    time: float
    """When it was published, in seconds since 1970."""
    tags: Sequence[str]
    """Distinct tags in the uploader's order and spelling."""
    audience: Audience = Audience.PUBLIC
    title: str = ""
    description: str = ""
    channel: str = ""
    concept: str = ""
