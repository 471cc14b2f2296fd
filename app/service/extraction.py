"""Runs extractors on an upload, with the decoders, threads and models that they share."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import LifoQueue
from threading import Lock
from typing import Any, Self

from app.encoders.base import Encoder, Space
from app.encoders.siglip import SiglipEncoder
from app.encoders.visual_words import VisualWordsEncoder, codebook_from_bytes
from app.errors import ReeltagError
from app.extractors import registry
from app.extractors.base import AnyExtractor, Extractor
from app.extractors.inputs import Inputs
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Extraction, Results
from app.media.decoder import Decoder
from app.media.keyframe import Keyframe
from app.media.keyframe_stream import KeyframeStream
from app.records import Form
from app.runtime.arrays import Picture
from app.storage import assets, codebooks, spaces
from app.storage.assets import MediaFeatures
from app.storage.database import Outage
from app.storage.site import Site

log = logging.getLogger(__name__)
_NO_TEXT = Form()


class ExtractionPipeline:
    """Shared by threads."""

    def __init__(self, site: Site) -> None:
        self.settings = site.settings
        self._site = site
        self._lanes = ThreadPoolExecutor(site.settings.lanes, "encode")
        # A decoder has the priority of the thread that started it, so slow work has its own.
        self._decoders: dict[bool, LifoQueue[Decoder]] = {slow: LifoQueue() for slow in (False, True)}
        self._decoders[False].put(Decoder())
        self._encoder: Encoder | None = None
        self._extractors: dict[AnyExtractor, Extractor[Any]] = {}
        self._locks: dict[object, Lock] = {}

    def read(self, paths: Sequence[Path], space: Space | None, form: Form = _NO_TEXT) -> MediaFeatures:
        """The keyframes, and what the quick extractors make of the upload while those are decoded."""
        quick = [one for one in registry.enabled(self.settings) if one.wants(form, Results())]
        inputs = Inputs(form, paths=_absolute(paths), lanes=self._lanes, encoder=self.encoder(space))
        with self._decoder(slow=False) as decoder, ThreadPoolExecutor(len(quick), "extract") as threads:
            stream = KeyframeStream(decoder)
            inputs = replace(inputs, keyframes=stream, decode=stream.run_afterwards)
            running = {one.name: threads.submit(self._attempt, one, inputs) for one in quick}
            keyframes = sorted(stream.decode(paths), key=lambda keyframe: keyframe.seconds or 0)
        found = {name: future.result() for name, future in running.items()}
        results = Results(one for one in found.values() if one and one.data)
        return MediaFeatures(keyframes, results, [name for name, one in found.items() if one is None])

    def encode(self, keyframes: Sequence[Keyframe], space: Space | None) -> Extraction | None:
        """The vectors of stored keyframes, if there are any and the space's encoder is at hand."""
        inputs = Inputs(keyframes=keyframes, lanes=self._lanes, encoder=self.encoder(space))
        found = self._run(KeyframeVectors, inputs)
        return found if found.data else None

    def run_slowly(
        self, extractors: Iterable[AnyExtractor], inputs: Inputs
    ) -> Iterator[tuple[str, Extraction | None]]:
        """Each one's name and result, or `None` if it failed. Each sees the results of those before it."""
        inputs = replace(inputs, paths=_absolute(inputs.paths), decode=self._decode_slowly)
        for extractor in extractors:
            if found := self._attempt(extractor, inputs):
                inputs = replace(inputs, results=Results([*inputs.results, found]))
            yield extractor.name, found

    def _attempt(self, extractor: AnyExtractor, inputs: Inputs) -> Extraction | None:
        try:
            return self._run(extractor, inputs)
        except Outage:
            raise
        except Exception as error:  # the upload still gets its tags from all the rest
            unexpected = None if isinstance(error, ReeltagError) else error
            log.warning("The extractor %s failed. %s", extractor.name, error, exc_info=unexpected)
            return None

    def _run(self, kind: AnyExtractor, inputs: Inputs) -> Extraction:
        with self._lock(kind):
            if kind not in self._extractors:
                self._extractors[kind] = kind(self)
        extractor = self._extractors[kind]
        return kind.stored(extractor.extract(inputs), extractor.model_for(inputs))

    def _lock(self, key: object) -> Lock:
        """One for each thing that is loaded, so that a download holds up nothing else."""
        return self._locks.setdefault(key, Lock())

    def encoder(self, space: Space | None) -> Encoder | None:
        """`None` if the space is that of weights or a codebook that are no longer at hand."""
        if space is None:
            return None
        with self._lock(Encoder):
            if self._encoder is None or self._encoder.space != space:
                self._encoder = self._load_encoder(space)
            return self._encoder if self._encoder.space == space else None

    def _load_encoder(self, space: Space) -> Encoder:
        with self._site.database.read() as connection:
            stored = [spaces.find(connection, active) for active in (True, False)]
        for candidate in filter(None, stored):
            if candidate.space == space and candidate.codebook:
                return VisualWordsEncoder(codebook_from_bytes(candidate.codebook))
        return (
            self._encoder if isinstance(self._encoder, SiglipEncoder) else SiglipEncoder(self.settings.model)
        )

    def codebook(self, name: str, pictures: int, learn: Callable[[Sequence[Picture]], bytes]) -> bytes:
        """Learned only once: the uploads are gone by the time that a better one could be."""
        with self._lock(name):
            with self._site.database.read() as connection:
                if data := codebooks.find(connection, name):
                    return data
                sample = assets.sample_keyframes(connection, pictures)
            data = learn([keyframe.picture() for keyframe in sample])
            with self._site.database.write_alone() as connection:
                return codebooks.keep_first(connection, name, data)

    def _decode_slowly(self, function: str, *arguments: object) -> Iterator[Any]:
        with self._decoder(slow=True) as decoder:
            yield from decoder.run(function, *arguments)

    @contextmanager
    def _decoder(self, slow: bool) -> Iterator[Decoder]:
        idle = self._decoders[slow]
        with self._lock(idle):
            decoder = Decoder() if idle.empty() else idle.get()
        try:
            yield decoder
        finally:
            idle.put(decoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lanes.shutdown(cancel_futures=True)
        for idle in self._decoders.values():
            while not idle.empty():
                idle.get().close()


def _absolute(paths: Sequence[Path]) -> list[Path]:
    return [path.absolute() for path in paths]
