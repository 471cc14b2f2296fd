"""Where to look in a video: at keyframes spread over it, and between them only if they are few."""

import math
import time
from collections.abc import Iterator, Sized
from itertools import chain
from typing import NoReturn

from app.errors import UnreadableMedia
from app.media.container import MediaFile
from app.media.limits import MAX_KEYFRAMES
from app.media.track import Sample, Track, open_track

ENOUGH = 3
"""With fewer keyframes kept, it is worth real work to find more."""
CHEAP_PIXELS = 10**8
"""A clip with no more than this in all its frames plays in about the time that eight seeks take in 1080p."""
MAX_PLAYED_PIXELS = 2 * 10**9
"""About half a minute of 1080p."""


def coarse_to_fine(count: int) -> list[float]:
    """At least `count` evenly spaced shares of a whole, ordered so that any first few are spread out."""
    shares = [0.0]
    while len(shares) < count:
        shares += [share + 0.5 / len(shares) for share in shares]
    return shares


def samples(file: MediaFile, deadline: float, kept: Sized) -> Iterator[Sample]:
    """Frames worth a look, until the deadline. `kept` holds those that the caller has found useful."""
    seen: list[float] = []
    with open_track(file) as track:
        if track is None:
            return
        if track.is_still:
            yield next(track.play(), None) or _no_frames()
            return
        track.prepare_to_jump()
        file.deadline = (time.monotonic() + deadline) / 2  # without an index, measuring reads the whole file
        length = track.length()
        file.deadline = math.inf
        for sample in _jump(track, length, kept):
            if sample:
                seen.append(sample.seconds or 0)
                yield sample
            if seen and time.monotonic() > deadline:
                return
        cheap = length * track.rate * track.pixels <= CHEAP_PIXELS
    if len(seen) >= MAX_KEYFRAMES or (len(kept) >= ENOUGH and not cheap):
        return
    with open_track(file) as track:  # anew, because not every format can seek back to its start
        assert track
        yield from _play(track, length, seen, deadline)


def _jump(track: Track, length: float, kept: Sized) -> Iterator[Sample | None]:
    """Seek to the middle of each stretch, and to its start as well if that gave too little."""
    stretch = length / MAX_KEYFRAMES
    starts = [share * length for share in coarse_to_fine(MAX_KEYFRAMES)]
    for start in starts:
        yield track.keyframe_near(start + stretch / 2, reach=stretch)
    for start in starts:
        if len(kept) < ENOUGH:
            yield track.keyframe_near(start, reach=stretch)


def _play(track: Track, length: float, seen: list[float], deadline: float) -> Iterator[Sample]:
    """Decode from the start, for a frame in each stretch that has none yet."""
    frames = track.play()
    first = next(frames, None)
    if first is None:
        if not seen:
            _no_frames()
        return
    span = min(length or math.inf, MAX_PLAYED_PIXELS / (first.frame.width * first.frame.height) / track.rate)
    stretch = span / MAX_KEYFRAMES
    empty = set(range(MAX_KEYFRAMES)) - {seconds // stretch for seconds in seen}
    for sample in chain([first], frames):
        place = int((sample.seconds or 0) // stretch)
        if place in empty:
            empty.remove(place)
            yield sample
        if place >= max(empty, default=0) or time.monotonic() > deadline:
            return


def _no_frames() -> NoReturn:
    raise UnreadableMedia("The file is truncated or damaged: it has no frames to read. Send the whole file.")
