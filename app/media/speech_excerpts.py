"""Finds where someone speaks, and takes excerpts from all over a file."""

import time
from collections.abc import Iterator
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import onnxruntime
from av.container import InputContainer
from faster_whisper.vad import VadOptions, get_speech_timestamps

from app.media.audio import RATE, SILENCE, seek, sound_stream, timed_samples
from app.media.container import MediaFile, open_media, packet_seconds, packets
from app.media.limits import SEARCH_SECONDS
from app.runtime.arrays import Floats

EXCERPT_SECONDS = 30
"""What Whisper hears at once."""
_STEP_SECONDS = 5
_PROBES = 6
"""Steps without speech that each excerpt may cost."""
_LEAST_SECONDS = 1.5
"""Less speech than this is a shout or a cough."""
_DETECTION = VadOptions(min_speech_duration_ms=200, min_silence_duration_ms=500, speech_pad_ms=200)


class Voiced(NamedTuple):
    """A stretch of speech."""

    seconds: float
    sound: Floats


class Excerpt(NamedTuple):
    """Speech without its long pauses."""

    parts: list[Voiced]

    @property
    def sound(self) -> Floats:
        return np.concatenate([part.sound for part in self.parts])

    def seconds_in_file(self, seconds: float) -> float:
        for part in self.parts[:-1]:
            if seconds < (length := len(part.sound) / RATE):
                return round(part.seconds + seconds, 1)
            seconds -= length
        return round(self.parts[-1].seconds + seconds, 1)


def excerpts(path: Path, budget_seconds: int) -> Iterator[Excerpt | None]:
    """One from each equal part of the file, or `None` where nobody speaks. For `Decoder.run`."""
    onnxruntime.disable_telemetry_events()
    with MediaFile(path) as file, open_media(file) as container:
        if not (stream := sound_stream(container)):
            return
        track, most = _Track(container, stream), ceil(budget_seconds / EXCERPT_SECONDS)
        length = (container.duration or 0) / av.time_base or _measured_length(file)
        span = max(length / most, EXCERPT_SECONDS)
        for part in range(most):  # the stated length may fall short
            track.skip_to(part * span)
            found = _excerpt(track, (part + 1) * span, span / _PROBES)
            yield Excerpt(found) if sum(len(one.sound) for one in found) >= _LEAST_SECONDS * RATE else None


def _measured_length(file: MediaFile) -> float:
    """A browser's recording does not state how long it is."""
    position, seconds = file.tell(), 0.0
    file.deadline = time.monotonic() + SEARCH_SECONDS
    with open_media(file) as container:
        if stream := sound_stream(container):
            for packet in packets(container, stream):
                seconds = max(seconds, packet_seconds(container, packet) or 0)
    file.deadline = inf
    file.seek(position)  # where the caller's container left it
    return seconds


class _Track:
    """Reads sound forwards, and knows where it is."""

    def __init__(self, container: InputContainer, stream: av.AudioStream) -> None:
        self._container, self._stream = container, stream
        self._runs = timed_samples(container, stream)
        self._left: Floats = np.zeros(0, np.float32)
        self.seconds = 0.0

    def skip_to(self, seconds: float) -> None:
        """A seek lands on an earlier keyframe, or fails. The rest of the way is decoded."""
        if seconds - self.seconds > EXCERPT_SECONDS and seek(self._container, seconds * av.time_base):
            self._stream.codec_context.flush_buffers()
            self._runs = timed_samples(self._container, self._stream)
            landed, self._left = next(self._runs, (None, self._left[:0]))
            self.seconds = seconds if landed is None else landed
        while self.seconds < seconds and len(self.read(min(seconds - self.seconds, EXCERPT_SECONDS))):
            pass

    def read(self, seconds: float) -> Floats:
        runs, wanted = [self._left], round(seconds * RATE)
        missing = wanted - len(self._left)
        while missing > 0 and (run := next(self._runs, None)):
            runs.append(run[1])
            missing -= len(run[1])
        joined: Floats = np.concatenate(runs)
        sound, self._left = joined[:wanted], joined[wanted:]
        self.seconds += len(sound) / RATE
        return sound


def _excerpt(track: _Track, end: float, stride: float) -> list[Voiced]:
    """Listens on while someone speaks, and otherwise tries again a `stride` later."""
    found: list[Voiced] = []
    room, probes, step = EXCERPT_SECONDS * RATE, _PROBES, float(_STEP_SECONDS)
    while probes and room > RATE and (start := track.seconds) < end:
        if not len(sound := track.read(min(step, end - start))):
            break
        spoken = get_speech_timestamps(sound, _DETECTION) if np.abs(sound).max() > SILENCE else []
        for span in spoken:
            if len(part := sound[span["start"] : span["end"]][:room]):
                found.append(Voiced(start + span["start"] / RATE, part))
                room -= len(part)
        step = max(room / RATE, _STEP_SECONDS) if spoken else _STEP_SECONDS
        if not spoken:
            probes -= 1
            track.skip_to(min(start + stride, end))
    return found
