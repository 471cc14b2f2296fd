"""Keeps the stored vectors in step with the configured encoder, and with the site's tags."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sqlalchemy import Connection

from app.corpus.corpus import Corpus
from app.corpus.view import COMMON, View
from app.encoders import visual_words
from app.encoders.base import SIGLIP, Space
from app.encoders.siglip import SiglipText
from app.encoders.siglip_files import prepare
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.extraction import ExtractionPipeline
from app.storage import assets, spaces
from app.storage.site import Site
from app.storage.spaces import StoredSpace
from app.vocabulary.site_tags import tag_vectors

_MOST_EMBEDDED_TAGS = 20_000


def _fits(stored: StoredSpace | None, connection: Connection, settings: Settings) -> bool:
    """Whether a space is what the settings ask for. A codebook is learned again as a young site grows."""
    if stored is None or not stored.space.name.startswith(settings.encoder):
        return False
    if settings.encoder == SIGLIP:
        return stored.space == prepare(settings.model).space
    return (
        stored.keyframes >= visual_words.MAX_PICTURES
        or assets.count_keyframes(connection) < 3 * stored.keyframes
    )


def _can_make_space(connection: Connection, settings: Settings) -> bool:
    return settings.encoder == SIGLIP or assets.count_keyframes(connection) >= visual_words.MIN_PICTURES


def _new_space(connection: Connection, settings: Settings) -> StoredSpace:
    keyframes = assets.count_keyframes(connection)
    if settings.encoder == SIGLIP:
        return StoredSpace(prepare(settings.model).space, keyframes)
    sample = assets.sample_keyframes(connection, visual_words.MAX_PICTURES)
    codebook = visual_words.codebook_to_bytes(
        visual_words.learn_codebook([frame.picture() for frame in sample])
    )
    encoder = visual_words.VisualWordsEncoder(visual_words.codebook_from_bytes(codebook))
    return StoredSpace(encoder.space, keyframes, codebook)


def active_space(site: Site) -> Space | None:
    """The space that serves. A site that has none gets SigLIP's at once, if that is its encoder."""
    with site.database.read() as connection:
        active = spaces.find(connection)
        if active or site.settings.encoder != SIGLIP:
            return active.space if active else None
        first = _new_space(connection, site.settings)
    with site.database.revise() as connection:
        if not spaces.find(connection):
            spaces.begin(connection, first)
            spaces.activate(connection, first.space)
    return active_space(site)


def is_behind(site: Site) -> bool:
    """Whether `align` has work to do."""
    with site.database.read() as connection:
        active = spaces.find(connection)
        if not _fits(active, connection, site.settings) and _can_make_space(connection, site.settings):
            return True
        return active is not None and bool(assets.unencoded(connection, active.space))


def align(site: Site, progress: Progress) -> None:
    """Encode what lacks vectors. Another encoder's fill a second space, which then replaces the first."""
    if not is_behind(site):
        return
    settings = site.settings
    with site.database.read() as connection:
        active, begun = spaces.find(connection), spaces.find(connection, active=False)
        target = next((stored for stored in (active, begun) if _fits(stored, connection, settings)), None)
        if target is None and _can_make_space(connection, settings):
            progress("Preparing the encoder")
            target = _new_space(connection, settings)
    if (target := target or active) is None:
        return
    with ExtractionPipeline(site) as pipeline:
        if target != active:
            with site.database.write() as connection:
                spaces.begin(connection, target)
            _encode_missing(site, pipeline, target.space, progress)
            with site.database.revise() as connection:
                spaces.activate(connection, target.space)
        _encode_missing(site, pipeline, target.space, progress)


def _encode_missing(site: Site, pipeline: ExtractionPipeline, space: Space, progress: Progress) -> None:
    with site.database.read() as connection:
        missing = assets.unencoded(connection, space)
    with ThreadPoolExecutor(site.settings.lanes) as pool:
        for done, batch in enumerate(batches(missing, 50)):
            progress(f"Encoding keyframes: {done * 50:,} of {len(missing):,} videos")
            with site.database.read() as connection:
                stored = {
                    key: assets.keyframes_of(connection, asset)
                    for key, asset in assets.find(connection, batch).items()
                }
            found = pool.map(lambda frames: pipeline.encode(frames, space), stored.values())
            encoded = {key: one for key, one in zip(stored, found, strict=True) if one}
            with site.database.revise() as connection:
                assets.put_vectors(connection, encoded)


def embed_site_tags(site: Site, corpus: Corpus, progress: Progress) -> None:
    """Give the tags that several uploaders use their text vectors. Loads the text tower."""
    with site.database.read() as connection:
        active = spaces.find(connection)
        if site.settings.encoder != SIGLIP or not active or not _fits(active, connection, site.settings):
            return
        has_pictures = assets.count_keyframes(connection, private_too=True) > 0
        embedded = set(spaces.embedded_tags(connection, active.space)[0])
    view = View(corpus, "")
    tags = np.arange(len(corpus.lexicon))
    uploaders = view.usage(tags)[1]
    best = view.best_tags(tags, np.where(uploaders >= COMMON, uploaders, 0.0), _MOST_EMBEDDED_TAGS)
    wanted = corpus.lexicon.names(best) if has_pictures else []
    if unwanted := embedded.difference(wanted):
        with site.database.revise() as connection:
            spaces.change_embedded_tags(connection, active.space, {}, unwanted)
    if missing := [tag for tag in wanted if tag not in embedded]:
        tower = SiglipText(site.settings.model, site.settings.lanes)
        for done, batch in enumerate(batches(missing, 250)):
            progress(f"Embedding tags: {done * 250:,} of {len(missing):,}")
            added = dict(zip(batch, tag_vectors(batch, tower.embed, tower.space.name), strict=True))
            with site.database.revise() as connection:
                spaces.change_embedded_tags(connection, active.space, added)
