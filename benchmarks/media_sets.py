"""Labelled media for the benchmarks of classifiers and categories, read as the service reads it."""

import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from app.classifiers.modalities import Example, FeatureSet, pooled
from app.classifiers.sound import listen
from app.corpus.video import Audience, Video
from app.descriptor import codebook
from app.descriptor.extraction import describe
from app.encoders.siglip import SiglipEncoder
from app.importers.source import Options, read
from app.media.decoder import Decoder
from app.records import VideoRecord

Labelled = list[tuple[Video, Path]]


def labelled(source: Path) -> Labelled:
    """A log in the import format, or a folder with a subfolder for each class and one uploader a clip."""
    if source.is_dir():
        paths = sorted(source.glob("*/*"))
        return [(Video(p.name, p.name, 0, [p.parent.name.replace("_", " ")]), p) for p in paths]
    rows = (row for row in read(str(source), Options()) if isinstance(row, VideoRecord) and row.media)
    return [
        (Video(r.id, r.user_id, 0, r.tags or [], Audience.of(r.visibility), r.title or ""), r.media)
        for r in rows
    ]


def _cached(file: Path, paths: Sequence[Path], work: Callable[[list[Path]], list[Any]]) -> list[Any]:
    known = pickle.loads(file.read_bytes()) if file.exists() else {}
    if missing := [path for path in paths if str(path.resolve()) not in known]:
        known |= zip((str(path.resolve()) for path in missing), work(missing), strict=True)
        file.write_bytes(pickle.dumps(known))
    return [known[str(path.resolve())] for path in paths]


def _vectors(paths: list[Path]) -> list[Any]:
    encoder = SiglipEncoder()
    with Decoder() as decoder:
        each = ([frame.picture() for frame in decoder.keyframes([path])] for path in paths)
        return [encoder.encode(pictures) if pictures else None for pictures in each]


def keyframe_vectors(paths: Sequence[Path], cache: Path) -> list[Any]:
    """`None` for a file without pictures."""
    return _cached(cache / "vectors.pickle", paths, _vectors)


def _descriptors(paths: list[Path]) -> list[Any]:
    with Decoder() as decoder:
        pictures = [
            frame.picture() for path in paths[: codebook.PICTURES] for frame in decoder.keyframes([path])
        ]
    learned = codebook.learn(pictures[: codebook.PICTURES])
    return [list(describe([path], learned))[-1].astype("f2") for path in paths]


def examples(videos: Labelled, cache: Path, descriptors: bool = False) -> list[Example]:
    """With the default features, or else with the paper's descriptor alone."""
    cache.mkdir(parents=True, exist_ok=True)
    paths = [path for _, path in videos]
    if descriptors:
        found = _cached(cache / "descriptors.pickle", paths, _descriptors)
        feature_sets = [FeatureSet(descriptor=descriptor.astype("f4")) for descriptor in found]
    else:
        vectors = keyframe_vectors(paths, cache)
        sounds = _cached(cache / "sounds.pickle", paths, lambda todo: [next(listen(p), None) for p in todo])
        feature_sets = list(map(FeatureSet, map(pooled, vectors), sounds))
    return [Example(video, feature_set) for (video, _), feature_set in zip(videos, feature_sets, strict=True)]
