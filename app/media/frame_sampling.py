"""Where to look in a video: at keyframes spread over it, and between them only if they are few."""

import time
from collections.abc import Iterator, Sequence, Sized
from typing import NoReturn

from app.errors import UnreadableMedia
from app.media.container import MediaFile
from app.media.display import Sample
from app.media.limits import MAX_KEYFRAMES
from app.media.track import NeedsPillow, Track, open_track

ENOUGH = 3
"""With fewer keyframes kept, it is worth real work to find more."""
PLENTY = 0.75
"""With this share of the frames wanted among the video's own keyframes, those between add too little."""
GRACE_SECONDS = 10
"""Past the deadline, to find a first frame."""
SEEK_PIXELS = 12_500_000
"""So many pixels play in about the time that one seek takes in 1080p."""


def coarse_to_fine(count: int) -> list[float]:
    """At least `count` evenly spaced shares of a whole, ordered so that any first few are spread out."""
    shares = [0.0]
    while len(shares) < count:
        shares += [share + 0.5 / len(shares) for share in shares]
    return shares


def spread_order(count: int) -> list[int]:
    """The numbers below `count`, ordered so that any first few are spread out."""
    return list(dict.fromkeys(int(share * count) for share in coarse_to_fine(count)))


def samples(
    file: MediaFile, deadline: float, kept: Sized, count: int = MAX_KEYFRAMES, first: Sequence[float] = ()
) -> Iterator[Sample]:
    """About `count` frames worth a look, after those near the seconds in `first`, until the deadline.

    `kept` holds those that the caller has found useful.
    """
    try:
        yield from _of_track(file, deadline, kept, count, first)
    except NeedsPillow:
        from app.media import pillow  # few uploads need it, and every subprocess would hold it

        yield from pillow.frames(file, count, deadline)


def _of_track(
    file: MediaFile, deadline: float, kept: Sized, count: int, first: Sequence[float]
) -> Iterator[Sample]:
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
        file.deadline = deadline + GRACE_SECONDS
        for sample in _jump(track, length, kept, count, first):
            seen.append(sample.seconds or 0)
            yield sample
            if time.monotonic() > deadline:
                return
        cheap = length * track.rate * track.pixels <= count * SEEK_PIXELS
    if len(seen) >= PLENTY * count or (len(kept) >= ENOUGH and not cheap):
        return
    with open_track(file) as track:  # anew, because not every format can seek back to its start
        assert track
        yield from _play(track, length, seen, deadline, count)


def _jump(track: Track, length: float, kept: Sized, count: int, first: Sequence[float]) -> Iterator[Sample]:
    """Seek to the middle of each stretch, and to its ends as well if that gave too little."""
    stretch = length / count
    yield from filter(None, (track.keyframe_near(seconds, reach=stretch) for seconds in first))
    starts = [share * length for share in coarse_to_fine(count)]
    found = 0
    for seconds in [*(start + stretch / 2 for start in starts), length, *starts]:
        if found >= count and len(kept) >= ENOUGH:
            return
        if sample := track.keyframe_near(seconds, reach=stretch):
            found += 1
            yield sample


def _play(track: Track, length: float, seen: list[float], deadline: float, count: int) -> Iterator[Sample]:
    """Decode from the start, for the middle frame of each stretch that has none yet.

    Where the clock runs out faster than the video, the frames are spread over as much as can be played.
    """
    frames = track.play()
    if not seen:
        yield next(frames, None) or _no_frames()
    if not length:
        return
    stretch = length / count
    taken = {seconds // stretch for seconds in seen or [0]}
    wanted = [(place + 0.5) * stretch for place in range(count) if place not in taken]
    began = time.monotonic()
    while wanted and (now := time.monotonic()) < deadline and (sample := next(frames, None)):
        reached = max(sample.seconds or 0, length * (now - began) / (deadline - began))
        if reached >= wanted[0]:
            wanted = [middle for middle in wanted if middle > reached]
            yield sample


def _no_frames() -> NoReturn:
    raise UnreadableMedia("The file is truncated or damaged: it has no frames to read. Send the whole file.")
