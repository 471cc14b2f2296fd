"""A generated site of a million videos, each with a keyframe."""

import time
from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from app.encoders.siglip_files import prepare
from app.index.keyframes import KeyframeIndex
from app.index.matches import VideoVectors
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.runtime.settings import Settings
from app.service.files import media_files
from app.storage import assets
from app.storage.site import open_site
from benchmarks.media_sets import keyframe_vectors
from benchmarks.speed import generated, requests
from benchmarks.speed.commands import timed_import, timed_training
from benchmarks.speed.timing import megabytes, row, seconds
from benchmarks.speed.uploads import curl, unseen
from tests.servers import Server, eventually

QUERIES, DEPTH = 200, 50


def real_vectors(options: Namespace) -> tuple[Floats, Floats]:
    """The keyframes of the media: those to store, and one from each of some other files to search with."""
    each = [one for one in keyframe_vectors(media_files(options.media), options.work) if one is not None]
    order = np.random.default_rng(0).permutation(len(each))
    return np.vstack([each[at] for at in order[QUERIES:]]), np.array([each[at][0] for at in order[:QUERIES]])


def recall(what: str, keyframe_index: KeyframeIndex, queries: Floats, stored) -> None:
    """Against a scan of `stored`, which gives each video's id and its one vector."""
    assert not keyframe_index.lacks_index and keyframe_index._index, "there are too few vectors for an index"
    ids, cosines = [], []
    for batch in batches(stored, 10_000):
        ids += [video_id for video_id, _ in batch]
        cosines.append(queries @ np.vstack([vector for _, vector in batch]).T)
    exact = [{ids[at] for at in np.argpartition(-one, DEPTH)[:DEPTH]} for one in np.hstack(cosines)]
    found = [
        {match.video_id for match in matches[:DEPTH]} for matches in keyframe_index.search(queries, "")[0]
    ]
    share = np.mean([len(one & other) for one, other in zip(exact, found, strict=True)]) / DEPTH
    row(f"recall@{DEPTH} among {len(ids):,} {what} keyframes, for {len(queries)} real ones", f"{share:.3f}")


def peak(server: Server) -> str:
    api, *others = megabytes(server.process.pid, "VmHWM")
    return f"API {api:,.0f} MiB, worker {max(others):,.0f} MiB"


def wait_for_renewal(folder: Path, since: float) -> None:
    """The import for the prolific user has made one due."""

    def is_renewed() -> bool:
        return any(stamp.stat().st_mtime > since for stamp in folder.glob("snapshots/corpus/stamp.json"))

    eventually(is_renewed, 1_800, 1)
    time.sleep(30)  # the API takes it over


def build(options: Namespace, folder: Path, real: Floats) -> None:
    rows = islice(generated.scaled(generated.rows_of(options.log)), options.scale)
    timed_import(folder, generated.write(options.scratch / "scaled.jsonl", rows), "SQLite")
    timed_training(folder, "the generated videos")
    with open_site(Settings(data_dir=folder)) as site:
        generated.give_keyframes(site, real)
    with ExitStack() as running:
        server, snapshot = Server(folder), folder / "snapshots" / "gallery"
        row(
            "ready, with no snapshot",
            f"{seconds(partial(running.enter_context, server)):.0f} s",
            peak(server),
        )
        indexed = lambda: (snapshot / "index.hnsw").exists() and (snapshot / "stamp.json").exists()  # noqa: E731
        row("the index is saved, after a further", f"{seconds(partial(eventually, indexed, 7200, 1)):.0f} s")


def at_scale(options: Namespace) -> None:
    (real, queries), space = real_vectors(options), prepare().space
    keyframe_index = KeyframeIndex(space)
    keyframe_index.put(VideoVectors(str(at), "u", True, at, vector[None]) for at, vector in enumerate(real))
    keyframe_index.update_index()
    recall("real", keyframe_index, queries, ((str(at), vector) for at, vector in enumerate(real)))

    if not (folder := options.work / f"scale-{options.scale}").exists():
        build(options, folder, real)
    with ExitStack() as running:
        server = Server(folder)
        row("ready after a restart", f"{seconds(partial(running.enter_context, server)):.0f} s")
        began = time.time()
        requests.on_site(server, options, f"{options.scale:,} generated videos")
        took = np.median([seconds(partial(curl, server, video)) for video in unseen(options, 9, 40)])
        row("POST /suggest by curl, upload included", f"{took:.2f} s")
        wait_for_renewal(folder, began)
        row("peak memory, after a renewal of the snapshots too", peak(server))
    with open_site(Settings(data_dir=folder)) as site, site.database.read() as connection:
        stored = ((video[0], video[-1]) for video in assets.of_videos(connection, space))
        recall("generated", KeyframeIndex.load(folder / "snapshots" / "gallery", space), queries, stored)
