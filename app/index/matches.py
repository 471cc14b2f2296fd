"""What a worker saw in an upload. It names videos but none of their tags, so it can be stored
with a suggestion and ranked again against the corpus as it stands then."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.runtime.arrays import Floats


@dataclass(frozen=True)
class VideoVectors:
    video_id: str
    owner: str
    shared: bool
    """Whether the video may inform other uploaders."""
    time: float
    vectors: Floats
    """A row of unit length for each keyframe."""


class Match(NamedTuple):
    """A stored keyframe that looks like one of the upload's."""

    video_id: str
    distance: float


class TagMatch(NamedTuple):
    """A tag that the upload's pictures support."""

    tag: str
    strength: float
    keyframe: int


class Link(NamedTuple):
    """A tag's place in a category."""

    tag: str
    category: str
    videos: Sequence[str] = ()
    """If descriptions are all that say so, their videos."""


class Recognised(NamedTuple):
    """A classifier's verdict on the upload."""

    tag: str
    chance: float
    error: float
    """The classifier's equal-error rate."""
    passed: bool
    """Whether the chance reaches the classifier's threshold."""
    modality: str
    keyframe: int | None
    broader: Link | None = None
    """For a proper name, what to offer instead."""


class CategoryMatch(NamedTuple):
    """A category that the upload may belong to."""

    links: Sequence[Link]
    scores: Sequence[float]
    """Of each link's classifier."""


@dataclass(frozen=True)
class VisualMatches:
    seconds: Sequence[float | None] = ()
    """When each keyframe is shown; `None` for a still picture."""
    site: Sequence[Sequence[Match]] = ()
    """For each keyframe, the nearest keyframes of videos that are not private."""
    own: Sequence[Sequence[Match]] = ()
    """For each keyframe, the uploader's own videos, nearest first."""
    terms: Sequence[TagMatch] = ()
    """Terms of the starter vocabulary."""
    site_tags: Sequence[TagMatch] = ()
    """The site's own tags, matched by the text tower."""
    recognised: Sequence[Recognised] = ()
    placed: Sequence[CategoryMatch] = ()

    @property
    def is_empty(self) -> bool:
        return not self.seconds and not self.recognised
