"""Compares an upload's keyframes with everything that has a vector."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.arrays import Floats
from app.encoders.base import Space
from app.gallery.gallery import Gallery
from app.gallery.sighting import Sighting
from app.vocabulary.site_tags import match_tags
from app.vocabulary.vocabulary import Vocabulary


@dataclass
class Lookout:
    space: Space
    gallery: Gallery
    vocabulary: Vocabulary | None
    site_tags: tuple[Sequence[str], Floats]

    def sight(
        self,
        seconds: Sequence[float | None],
        vectors: Floats,
        viewer: str,
        without: str | None = None,
        before: float | None = None,
    ) -> Sighting:
        site, own = self.gallery.look(vectors, viewer, without, before)
        terms = self.vocabulary.match(vectors) if self.vocabulary else []
        return Sighting(
            seconds, site, own, terms, match_tags(*self.site_tags, vectors, space=self.space.name)
        )
