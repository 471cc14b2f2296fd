"""From a video file to tags."""

import json
import os
import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from app.media.decoder import Decoder
from app.records import SuggestionRequest
from app.service import encoding, looking, suggesting
from app.service.eyes import Eyes
from app.service.mirror import Mirror
from app.service.site import scratch_site
from app.service.watch import Watch
from app.settings import Settings
from app.vocabulary.vocabulary import Vocabulary
from benchmarks.speed.baselines import Tuned
from benchmarks.speed.timing import beside, in_turns, megabytes, row, seconds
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


@contextmanager
def in_process() -> Iterator[Callable[[Path], list[str]]]:
    """What a warm worker and the API do between a file on disk and its ranked tags."""
    with scratch_site(Settings()) as site, Eyes(site) as eyes:
        space, mirror, watch = encoding.active_space(site), Mirror(site), Watch(site)

        def tags(video: Path) -> list[str]:
            sighting = looking.sight(watch, eyes.read([video], space), "u")
            assert sighting.seconds, f"{video} gave no keyframes"
            return [
                entry.tag
                for entry in suggesting.rank(mirror, SuggestionRequest(user_id="u", limit=25), sighting)
            ]

        yield tags


def curl(server: Server, video: Path, user: str = "u") -> None:
    form = ["-F", f"user_id={user}", "-F", f"video=@{video}", "-H", f"Authorization: Bearer {API_KEY}"]
    reply = subprocess.run(["curl", "-sf", *form, f"{server.url}/suggest"], capture_output=True, check=True)
    assert json.loads(reply.stdout)["degraded"] == []


def reference(options: Namespace) -> None:
    video, tuned = options.upload, Tuned(options.work, CORES)
    with in_process() as tags, Server(options.scratch / "upload") as server:
        row("idle service on an empty site", f"{sum(megabytes(server.process.pid)):.0f} MB in all")
        baseline, ours, posted = in_turns(
            lambda: tuned(video), lambda: tags(video), lambda: curl(server, video), runs=9
        )
        beside("file on disk to ranked tags", ours, baseline, "`tuned`")
        beside("POST /suggest by curl, upload included", posted, baseline, "`tuned`")

        lane, count = Tuned(options.work, 1), 8 * CORES
        with ThreadPoolExecutor(CORES) as lanes, ThreadPoolExecutor(2 * CORES) as clients:
            theirs = seconds(lambda: list(lanes.map(lane, [video] * count)))
            ours = seconds(lambda: list(clients.map(lambda n: curl(server, video, f"u{n}"), range(count))))
        beside("an upload, saturated, over HTTP", ours / count, theirs / count, "`tuned` on each core")
        row("the service afterwards", f"{sum(megabytes(server.process.pid)):.0f} MB in all")

        from_even_frames = np.array([vector / np.linalg.norm(vector) for vector in tuned(video)]).reshape(
            8, -1
        )
        row("top 25 tags", ", ".join(tags(video)))
        row(
            "from eight evenly spaced frames",
            ", ".join(seen.tag for seen in Vocabulary.shipped().match(from_even_frames)),
        )


def formats(options: Namespace) -> None:
    video, tuned = options.upload, Tuned(options.work, CORES)
    with in_process() as tags:
        for name, (duration, seeks, recipe) in FORMATS.items():
            file = made(options.work / name, "-i", video, *recipe.split())
            ours, baseline = in_turns(
                partial(tags, file), partial(tuned.with_ffmpeg, file, duration, seeks), runs=3
            )
            beside(name, ours, baseline, "ffmpeg and float32")
        long = made(options.work / "two-hours.mp4", "-stream_loop", 59, "-i", video, "-c", "copy")
        tags(video)
        beside("a two-hour file", *in_turns(partial(tags, long), partial(tags, video), runs=3), "two minutes")
    for file in (video, long):
        with Decoder() as decoder:
            list(decoder.keyframes([file]))
            row(f"peak memory of the decoder on {file.name}", f"{megabytes(os.getpid(), 'VmHWM')[-1]:.0f} MB")
