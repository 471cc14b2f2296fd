"""What a process that looks at pictures holds in memory."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection

from app.batches import batches
from app.encoders.base import SIGLIP, Space
from app.gallery.gallery import Gallery
from app.lookout import Lookout
from app.processes import in_short_lived_process
from app.service.classifying import Learned
from app.service.follower import Follower
from app.service.site import Site
from app.settings import Settings
from app.storage import reels, spaces
from app.storage.changes import Change, Changed
from app.vocabulary.vocabulary import Vocabulary
from app.vocabulary.wordlist import STARTER_LISTS


def load_lookout(
    connection: Connection, settings: Settings, snapshot: Path | None = None, newest: int | None = None
) -> Lookout | None:
    """`None` until the site has an encoder: visual words need a codebook first."""
    if (stored := spaces.find(connection)) is None:
        return None
    space = stored.space
    gallery = Gallery.load(snapshot, space) if snapshot else Gallery(space)
    if not snapshot:
        gallery.put(reels.of_videos(connection, space, newest=newest))
    return Lookout(space, gallery, _vocabulary(settings, space), spaces.embedded_tags(connection, space))


class Watch(Follower[Lookout | None]):
    name = "gallery"
    kinds = frozenset([Change.VIDEOS, Change.KEYFRAMES, Change.SPACE, Change.TAG_VECTORS])

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.learned = Learned(site)

    def load(self, connection: Connection, snapshot: Path | None) -> Lookout | None:
        return load_lookout(connection, self.site.settings, snapshot)

    def is_complete(self, state: Lookout | None) -> bool:
        return not (state and state.gallery.lacks_index)

    def complete(self, state: Lookout | None) -> None:
        if state:
            state.gallery.update_index()

    def save(self, state: Lookout | None, snapshot: Path) -> None:
        if state:
            state.gallery.save(snapshot)

    def apply(self, connection: Connection, state: Lookout | None, changed: Changed) -> Lookout | None:
        if Change.SPACE in changed:
            return self.load(connection, None)
        if state:
            for batch in batches(changed.get(Change.VIDEOS, set()) | changed.get(Change.KEYFRAMES, set())):
                pictured = list(reels.of_videos(connection, state.space, batch))
                state.gallery.remove(set(batch).difference(video.video_id for video in pictured))
                state.gallery.put(pictured)
            if Change.TAG_VECTORS in changed:
                state.site_tags = spaces.embedded_tags(connection, state.space)
        return state


def _vocabulary(settings: Settings, space: Space) -> Vocabulary | None:
    """The starter terms and the operator's. Those that lack vectors in this space get them, once."""
    if not space.name.startswith(SIGLIP):
        return None
    starter = Vocabulary.shipped() if settings.starter_vocabulary else None
    if starter and starter.space != space.name:
        starter = _built(settings, space, STARTER_LISTS)
    own = _built(settings, space, [settings.vocabulary]) if settings.vocabulary else None
    return starter.extended(own) if starter and own else starter or own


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
