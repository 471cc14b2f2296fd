"""From a media file to keyframes and their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import LifoQueue
from threading import Lock
from typing import Self

import numpy as np

from app.encoders.base import Encoder, Space
from app.encoders.siglip import SiglipEncoder
from app.encoders.visual_words import VisualWordsEncoder, codebook_from_bytes
from app.errors import TooLarge, UnreadableMedia
from app.media.decoder import Decoder
from app.media.keyframe import Keyframe
from app.runtime.arrays import Floats
from app.storage import spaces
from app.storage.assets import MediaFeatures
from app.storage.site import Site


class ExtractionPipeline:
    """Shared by threads. Frames are encoded on every core while the next ones are decoded."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._lanes = ThreadPoolExecutor(site.settings.lanes, "encode")
        self._decoders: LifoQueue[Decoder] = LifoQueue()
        self._decoders.put(Decoder())
        self._encoder: Encoder | None = None
        self._loading = Lock()

    def encoder(self, space: Space | None) -> Encoder | None:
        """`None` if the space is that of weights or a codebook that are no longer at hand."""
        if space is None:
            return None
        with self._loading:
            if self._encoder is None or self._encoder.space != space:
                self._encoder = self._load(space) or self._encoder
            return self._encoder if self._encoder and self._encoder.space == space else None

    def _load(self, space: Space) -> Encoder | None:
        with self._site.database.read() as connection:
            stored = [spaces.find(connection, active) for active in (True, False)]
        for candidate in filter(None, stored):
            if candidate.space == space and candidate.codebook:
                return VisualWordsEncoder(codebook_from_bytes(candidate.codebook))
        return (
            self._encoder
            if isinstance(self._encoder, SiglipEncoder)
            else SiglipEncoder(self._site.settings.model)
        )

    def encode(self, keyframes: Iterable[Keyframe], space: Space | None) -> MediaFeatures:
        encoder = self.encoder(space)

        def vector(keyframe: Keyframe) -> object:
            return encoder.encode([keyframe.picture()])[0] if encoder else None

        pending = [(keyframe, self._lanes.submit(vector, keyframe)) for keyframe in keyframes]
        pending.sort(key=lambda pair: pair[0].seconds or 0)
        ordered = [keyframe for keyframe, _ in pending]
        if not encoder or not pending:
            return MediaFeatures(ordered)
        # Rounded as the database rounds them, so that a stored video is seen exactly like its upload.
        vectors = np.array([future.result() for _, future in pending], np.float16).astype(np.float32)
        return MediaFeatures(ordered, space, vectors)

    @contextmanager
    def decoder(self) -> Iterator[Decoder]:
        with self._loading:
            decoder = Decoder() if self._decoders.empty() else self._decoders.get()
        try:
            yield decoder
        finally:
            self._decoders.put(decoder)

    def read(self, paths: Sequence[Path], space: Space | None) -> MediaFeatures:
        heard: list[Floats] = []

        def keyframes_then_sound(decoder: Decoder) -> Iterator[Keyframe]:
            yield from decoder.keyframes(paths)
            if len(paths) == 1:  # while the keyframes are being encoded
                with suppress(UnreadableMedia, TooLarge):
                    heard.extend(decoder.run("app.classifiers.sound:listen", paths[0].absolute()))

        with self.decoder() as decoder:
            features = self.encode(keyframes_then_sound(decoder), space)
        return features._replace(sound=next(iter(heard), None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lanes.shutdown(cancel_futures=True)
        while not self._decoders.empty():
            self._decoders.get().close()
