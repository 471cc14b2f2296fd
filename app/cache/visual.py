"""What a process that matches pictures holds in memory."""

from collections.abc import Sequence
from functools import reduce
from hashlib import blake2b
from pathlib import Path

import numpy as np
from filelock import FileLock
from sqlalchemy import Connection

from app.cache.classifiers import ClassifierCache
from app.cache.replica import Replica
from app.cache.vocabulary import pictured_terms
from app.classifiers.modalities import FeatureSet
from app.encoders.base import SIGLIP, Space, unit_rows
from app.extractors.descriptor import Descriptor
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.sound import Sound
from app.index.keyframes import KeyframeIndex
from app.index.matches import VisualMatches
from app.runtime.batches import batches
from app.runtime.processes import in_short_lived_process
from app.runtime.settings import Settings
from app.signals.visual_matcher import VisualMatcher
from app.storage import assets, spaces, vocabulary
from app.storage.assets import MediaFeatures
from app.storage.changes import Change, Changed
from app.storage.site import Site
from app.vocabulary.vocabulary import Vocabulary
from app.vocabulary.wordlist import STARTER_LISTS


def load_matcher(
    connection: Connection, settings: Settings, snapshot: Path | None = None, newest: int | None = None
) -> VisualMatcher | None:
    """`None` until the site has an encoder: visual words need a codebook first."""
    if (stored := spaces.find(connection)) is None:
        return None
    space = stored.space
    keyframe_index = KeyframeIndex.load(snapshot, space) if snapshot else KeyframeIndex(space)
    if not snapshot:
        keyframe_index.put(assets.of_videos(connection, space, newest=newest))
    return VisualMatcher(
        space,
        keyframe_index,
        _vocabulary(connection, settings, space),
        spaces.embedded_tags(connection, space),
    )


class VisualCache(Replica[VisualMatcher | None]):
    name = "gallery"  # its folder since the first release; under another, erased data would stay in this one
    kinds = frozenset([Change.VIDEOS, Change.KEYFRAMES, Change.SPACE, Change.TAG_VECTORS, Change.VOCABULARY])

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._classifiers = ClassifierCache(site)

    def match(self, features: MediaFeatures, user_id: str, without: str | None = None) -> VisualMatches:
        """What the index, the vocabulary and the classifiers make of an upload."""
        space, recogniser = self._classifiers.latest()
        return recogniser.add_to(
            self._search(features, user_id, without),
            features.results.get(KeyframeVectors, space.name) if space else None,
            FeatureSet(sound=features.results.get(Sound), descriptor=features.results.get(Descriptor)),
            (user_id, without) if without else None,
        )

    def _search(self, features: MediaFeatures, user_id: str, without: str | None) -> VisualMatches:
        matcher = self.latest()
        if matcher is None or (vectors := features.results.get(KeyframeVectors, matcher.space.name)) is None:
            return VisualMatches()
        seconds = [keyframe.seconds for keyframe in features.keyframes]
        with self.site.meter.timing("search"):
            return matcher.match(seconds, vectors, user_id, without)

    def load(self, connection: Connection, snapshot: Path | None) -> VisualMatcher | None:
        return load_matcher(connection, self.site.settings, snapshot)

    def is_complete(self, state: VisualMatcher | None) -> bool:
        return not (state and state.keyframe_index.lacks_index)

    def complete(self, state: VisualMatcher | None) -> None:
        if state:
            state.keyframe_index.update_index()

    def save(self, state: VisualMatcher | None, snapshot: Path) -> None:
        if state:
            state.keyframe_index.save(snapshot)

    def apply(
        self, connection: Connection, state: VisualMatcher | None, changed: Changed
    ) -> VisualMatcher | None:
        if Change.SPACE in changed:
            return self.load(connection, None)
        if state:
            for batch in batches(changed.get(Change.VIDEOS, set()) | changed.get(Change.KEYFRAMES, set())):
                pictured = list(assets.of_videos(connection, state.space, batch))
                state.keyframe_index.remove(set(batch).difference(video.video_id for video in pictured))
                state.keyframe_index.put(pictured)
            if Change.TAG_VECTORS in changed:
                state.site_tags = spaces.embedded_tags(connection, state.space)
            if Change.VOCABULARY in changed:
                state.vocabulary = _vocabulary(connection, self.site.settings, state.space)
        return state


def _vocabulary(connection: Connection, settings: Settings, space: Space) -> Vocabulary | None:
    """The starter terms and the operator's. Those that lack vectors in this space get them, once."""
    if not space.name.startswith(SIGLIP):
        return None
    starter = Vocabulary.shipped() if settings.starter_vocabulary else None
    if starter and starter.space != space.name:
        starter = _built(settings, space, STARTER_LISTS)
    in_file = _built(settings, space, [settings.vocabulary]) if settings.vocabulary else None
    parts = [part for part in (starter, in_file, _stored(connection, settings, space)) if part]
    return reduce(Vocabulary.extended, parts) if parts else None


def _stored(connection: Connection, settings: Settings, space: Space) -> Vocabulary | None:
    """Those of the stored terms that a worker has given their vectors."""
    vectors = vocabulary.vectors(connection, space.name)
    terms = [term for term in pictured_terms(vocabulary.load(connection), settings) if term.looks in vectors]
    return (
        Vocabulary(space.name, terms, unit_rows(np.array([vectors[term.looks] for term in terms])))
        if terms
        else None
    )


def _built(settings: Settings, space: Space, files: Sequence[Path]) -> Vocabulary | None:
    digest = blake2b(b"\0".join([space.name.encode(), *(file.read_bytes() for file in files)]), digest_size=8)
    path = settings.data_dir / f"vocabulary-{digest.hexdigest()}.npz"
    with FileLock(settings.data_dir / "vocabulary.lock"):
        if not path.exists():
            in_short_lived_process(_build, settings, files, path)
        path.touch()  # one that goes unused is deleted in time
    built = Vocabulary.load(path)
    return built if built.space == space.name else None


def _build(settings: Settings, files: Sequence[Path], path: Path) -> None:
    from app.encoders.siglip import SiglipText
    from app.vocabulary.build import build

    tower = SiglipText(settings.model, settings.lanes)
    build(files, tower.embed, tower.space.name).save(path)
