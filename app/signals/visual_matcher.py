"""Compares an upload's keyframes with everything that has a vector."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.encoders.base import Space
from app.index.keyframes import KeyframeIndex
from app.index.matches import VisualMatches
from app.runtime.arrays import Floats
from app.vocabulary.site_tags import match_tags
from app.vocabulary.vocabulary import Vocabulary


@dataclass
class VisualMatcher:
    space: Space
    keyframe_index: KeyframeIndex
    vocabulary: Vocabulary | None
    site_tags: tuple[Sequence[str], Floats]

    def match(
        self,
        seconds: Sequence[float | None],
        vectors: Floats,
        viewer: str,
        without: str | None = None,
        before: float | None = None,
    ) -> VisualMatches:
        site, own = self.keyframe_index.search(vectors, viewer, without, before)
        terms = self.vocabulary.match(vectors) if self.vocabulary else []
        return VisualMatches(
            seconds, site, own, terms, match_tags(*self.site_tags, vectors, space=self.space.name)
        )
