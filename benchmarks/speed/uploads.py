"""From a video file to tags."""

import json
import os
import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.encoders.base import unit_rows
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Results
from app.media.decoder import Decoder
from app.media.keyframe import Keyframe
from app.records import SuggestionRequest
from app.runtime.settings import Settings
from app.service import suggestions
from app.service import vectors as vector_service
from app.service.extraction import ExtractionPipeline
from app.storage.assets import MediaFeatures
from app.storage.site import Site, scratch_site
from benchmarks.speed.baselines import Tuned, usual
from benchmarks.speed.scenes import covered
from benchmarks.speed.timing import beside, in_turns, megabytes, row
from tests.servers import API_KEY, Server

CORES = Settings().lanes
# Name: seconds, whether ffmpeg does better to seek, and how to make it from the reference upload.
FORMATS = {
    "4k-hevc.mp4": (
        10,
        True,
        "-vf setpts=PTS/12,fps=10,scale=3840:2160 -an -c:v libx265 -preset ultrafast -g 10",
    ),
    "av1.mp4": (20, True, "-vf setpts=PTS/6,fps=15 -an -c:v libsvtav1 -preset 12 -g 30"),
    "no-index.webm": (
        20,
        False,
        "-vf setpts=PTS/6,fps=15 -an -c:v libvpx -deadline realtime -cpu-used 16 -b:v 4M -g 30 -live 1",
    ),
    "mpeg.ts": (120, True, "-c copy"),
    "one-keyframe.mp4": (
        6,
        False,
        "-vf setpts=PTS/20,fps=30 -an -c:v libx264 -preset veryfast -g 999 -sc_threshold 0",
    ),
}


def made(path: Path, *arguments: object) -> Path:
    if not path.exists():
        subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments), path], check=True, capture_output=True)
    return path


def unseen(options: Namespace, number: int, first: int = 0) -> list[Path]:
    """The upload, each time begun at another of its 60 keyframes and continued from its start."""
    starts = (2 * (7 * turn % 60) for turn in range(first, first + number))
    looped = "-stream_loop", 1, "-i", options.upload
    return [
        made(options.work / f"from-{at}.mp4", *looped, "-ss", at, "-t", 120, "-c", "copy") for at in starts
    ]


class Pipeline:
    """What a warm worker and the API do between a file on disk and its ranked tags."""

    def __init__(self, site: Site, pipeline: ExtractionPipeline) -> None:
        self.space, self._pipeline = vector_service.active_space(site), pipeline
        self._corpus_cache, self._watch = CorpusCache(site), VisualCache(site)

    def tags_of(self, reading: MediaFeatures) -> list[str]:
        visual = self._watch.match(reading, "u")
        assert visual.seconds, "there were no keyframes"
        ranked = suggestions.rank(self._corpus_cache, SuggestionRequest(user_id="u", limit=25), visual)
        return [entry.tag for entry in ranked]

    def __call__(self, video: Path) -> list[str]:
        return self.tags_of(self._pipeline.read([video], self.space))


@contextmanager
def in_process() -> Iterator[Pipeline]:
    with scratch_site(Settings()) as site, ExtractionPipeline(site) as pipeline:
        yield Pipeline(site, pipeline)


def curl(server: Server, video: Path, user: str = "u") -> None:
    form = ["-F", f"user_id={user}", "-F", f"video=@{video}", "-H", f"Authorization: Bearer {API_KEY}"]
    reply = subprocess.run(["curl", "-sf", *form, f"{server.url}/suggest"], capture_output=True, check=True)
    assert json.loads(reply.stdout)["degraded"] == []


def _each_of(videos: list[Path], action: Callable[[Path], object]) -> Callable[[], object]:
    """Takes the next file at each call."""
    return partial(next, map(action, videos))


def _cache(videos: list[Path]) -> None:
    """So that nobody's time is that of the disk."""
    subprocess.run(["cat", *videos], stdout=subprocess.DEVNULL, check=True)


def reference(options: Namespace) -> None:
    videos, tuned = unseen(options, 10), Tuned(options.work, CORES)
    with in_process() as tags, Server(options.scratch / "upload") as server, ExitStack() as stack:
        row("idle service on an empty site", f"{sum(megabytes(server.process.pid)):.0f} MiB in all")
        actions = [lambda video: _cache([video]), tuned, tags, partial(curl, server)]
        actions += [stack.enter_context(usual(options.torch))] if options.torch else []
        _, baseline, ours, posted, *plain = in_turns(*(_each_of(videos, one) for one in actions), runs=9)
        beside("file on disk to ranked tags", ours, baseline, "`tuned`")
        for took in plain:
            beside("file on disk to ranked tags", ours, took, "`usual`")
        beside("POST /suggest by curl, between other work", posted, baseline, "`tuned`")
        _cache(more := unseen(options, 8, 10))
        (posted,), (baseline,) = (
            in_turns(_each_of(more, one), runs=7) for one in (partial(curl, server), tuned)
        )
        beside("POST /suggest by curl, back to back", posted, baseline, "`tuned`")

        lane, users = Tuned(options.work, 1), map(str, count())
        with ThreadPoolExecutor(CORES) as lanes, ThreadPoolExecutor(2 * CORES) as clients:
            rounds = [unseen(options, 10, first) for first in (18, 28, 38, 48)]
            _, theirs, ours, posted = in_turns(
                _each_of(rounds, _cache),
                _each_of(rounds, lambda files: list(lanes.map(lane, files))),
                _each_of(rounds, lambda files: list(clients.map(tags, files))),
                _each_of(rounds, lambda files: list(clients.map(partial(curl, server), files, users))),
                runs=3,
            )
        beside("a file on disk, saturated", ours / 10, theirs / 10, "`tuned` on each core")
        beside("an upload by curl, saturated", posted / 10, theirs / 10, "`tuned` on each core")
        row("the service afterwards", f"{sum(megabytes(server.process.pid)):.0f} MiB in all")

        def from_even_frames(video: Path) -> list[str]:
            vectors = unit_rows(np.array(tuned(video)))
            return tags.tags_of(
                MediaFeatures(
                    [Keyframe(0, b"")] * len(vectors),
                    Results([KeyframeVectors.stored(vectors, tags.space.name)]),
                )
            )

        for whose, method in (("reeltag's keyframes", tags), ("`tuned`'s frames", from_even_frames)):
            scenes = [covered(method(video)) for video in videos]
            row(f"scenes in the top 25 tags from {whose}", scenes[0], f"{np.mean(scenes):.1f} from any start")


def formats(options: Namespace) -> None:
    video, tuned = options.upload, Tuned(options.work, CORES)
    with in_process() as tags:
        for name, (duration, seeks, recipe) in FORMATS.items():
            file = made(options.work / name, "-i", video, *recipe.split())
            ours, baseline = in_turns(
                partial(tags, file), partial(tuned.with_ffmpeg, file, duration, seeks), runs=3
            )
            beside(name, ours, baseline, "ffmpeg and float32")
        # An eighth of it is no whole number of half loops, so its keyframes differ as a real file's would.
        long = made(
            options.work / "two-hours.mp4", "-stream_loop", 60, "-i", video, "-t", 7_320, "-c", "copy"
        )
        beside("a two-hour file", *in_turns(partial(tags, long), partial(tags, video), runs=3), "two minutes")
    for file in (video, long):
        with Decoder() as decoder:
            list(decoder.keyframes([file]))
            row(
                f"peak memory of the decoder on {file.name}", f"{megabytes(os.getpid(), 'VmHWM')[-1]:.0f} MiB"
            )
