"""What a worker saw in an upload. It names videos but none of their tags, so it can be stored
with a suggestion and ranked again against the corpus as it stands then."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Match(NamedTuple):
    """A stored keyframe that looks like one of the upload's."""

    video_id: str
    distance: float


class Seen(NamedTuple):
    """A tag that the upload's pictures support."""

    tag: str
    strength: float
    keyframe: int


@dataclass(frozen=True)
class Sighting:
    seconds: Sequence[float | None] = ()
    """When each keyframe is shown; `None` for a still picture."""
    site: Sequence[Sequence[Match]] = ()
    """For each keyframe, the nearest keyframes of videos that are not private."""
    own: Sequence[Sequence[Match]] = ()
    """For each keyframe, the uploader's own videos, nearest first."""
    terms: Sequence[Seen] = ()
    """Terms of the starter vocabulary."""
    site_tags: Sequence[Seen] = ()
    """The site's own tags, matched by the text tower."""
