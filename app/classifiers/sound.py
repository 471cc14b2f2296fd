"""A cheap summary of a few seconds of an upload's sound."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.lib.stride_tricks import sliding_window_view

from app.media.audio import RATE, SILENCE, samples, seek, sound_stream
from app.media.container import MediaFile, open_media
from app.runtime.arrays import Floats

WINDOW = 512
HOP = 160  # 10 ms
_PLACES = (0.2, 0.5, 0.8)
_EXCERPT_SECONDS = 2
_PATIENCE_SECONDS = 2
_BANDS = 32
_UNHEARD = 0.1
"""A change in log power of under half a decibel, which a logarithm must not magnify."""
_PITCH_LAGS = slice(RATE // 800, RATE // 70)
_RHYTHMS = np.array([0.5, 1, 2, 4, 8, 16, 32])
"""Hertz at which each octave of the loudness curve's spectrum begins."""


def listen(path: Path) -> Iterator[Floats]:
    """The summary, unless the file is silent. For `Decoder.run`."""
    with MediaFile(path) as file, open_media(file) as container:
        file.deadline = time.monotonic() + _PATIENCE_SECONDS
        if stream := sound_stream(container):
            heard = [part for part in _excerpts(container, stream) if len(part) >= 4 * WINDOW]
            if heard and max(np.abs(part).max() for part in heard) > SILENCE:
                yield summary(heard)


def _excerpts(container: InputContainer, stream: av.AudioStream) -> Iterator[Floats]:
    """Spread over a long file, since openings are often a jingle. The stated length may be wrong."""
    length, budget = container.duration or 0, _EXCERPT_SECONDS * len(_PLACES)
    if length > 2 * budget * av.time_base:
        for place in _PLACES:
            if seek(container, place * length) and len(part := _next(container, stream, _EXCERPT_SECONDS)):
                budget -= _EXCERPT_SECONDS
                yield part
        if not budget:
            return
        seek(container, 0)
    yield _next(container, stream, budget)


def _next(container: InputContainer, stream: av.AudioStream, seconds: int) -> Floats:
    runs, missing = [np.zeros(0, np.float32)], seconds * RATE
    for run in samples(container, stream):
        runs.append(run[:missing].astype(np.float32, copy=False))
        if (missing := missing - len(run)) <= 0:
            break
    return np.concatenate(runs)


def power_spectra(sound: Floats) -> Floats:
    """A row for every 10 ms."""
    frames = sliding_window_view(sound, WINDOW)[::HOP] * np.hanning(WINDOW).astype(np.float32)
    power: Floats = np.square(np.abs(np.fft.rfft(frames)))
    return power


@cache
def mel_filters() -> Floats:
    """Thirty-two triangles, evenly spaced on the mel scale. A column for each."""
    mels = np.log1p(np.fft.rfftfreq(WINDOW, 1 / RATE) / 700)
    centres, step = np.linspace(0, mels[-1], _BANDS + 2, retstep=True)
    return np.asarray(np.maximum(1 - np.abs(mels[:, None] - centres[1:-1]) / step, 0), np.float32)


def summary(excerpts: Sequence[Floats]) -> Floats:
    """Timbre, how it moves, pitch, dynamics and rhythm. None of it depends on the recording's volume."""
    power = np.concatenate([power_spectra(excerpt) for excerpt in excerpts])
    power = power / (power.sum(axis=1).max() + 1e-20) + 1e-9  # hears 65 dB below the loudest moment
    bands, energy = np.log(power @ mel_filters()), power.sum(axis=1)
    loudness = np.log(energy)
    attention = np.sqrt(energy) / np.sqrt(energy).sum()

    def moments(series: Floats) -> list[Floats]:
        mean = attention @ series
        return [mean, np.sqrt(attention @ np.square(series - mean))]

    def change(series: Floats, steps: int) -> Floats:
        moved: Floats = np.abs(series - np.roll(series, steps, axis=0))
        return moved

    shape = bands - bands.mean(axis=1, keepdims=True)
    echoes = np.fft.irfft(np.sqrt(power))
    echoes = echoes[:, _PITCH_LAGS] / echoes[:, :1]
    pitch = np.log(_PITCH_LAGS.start + echoes.argmax(axis=1))
    flatness = np.log(power).mean(axis=1) - loudness
    tone = np.column_stack([echoes.max(axis=1), pitch, np.minimum(change(pitch, 1), 0.2), flatness])
    octaves = np.exp(bands).reshape(len(bands), 4, -1).sum(axis=2)
    parts = [
        *moments(shape),
        *(
            np.log(attention @ change(bands, steps) + _UNHEARD).reshape(-1, 2).mean(axis=1)
            for steps in (1, 8)
        ),
        *moments(tone),
        np.quantile(loudness, [0.05, 0.25, 0.5, 0.75, 0.95]),
        np.log(np.quantile(change(loudness, 2), [0.5, 0.9, 0.99]) + _UNHEARD),
        _rhythm(np.sqrt(octaves)).ravel(),
    ]
    return np.concatenate(parts).astype(np.float32)


def _rhythm(curves: Floats) -> Floats:
    """How strongly each loudness curve swings at each speed."""
    size = max(len(curves), 400)
    swings = np.square(np.abs(np.fft.rfft(curves / curves.mean(axis=0) - 1, size, axis=0))) / len(curves)
    starts = np.fft.rfftfreq(size, HOP / RATE).searchsorted(_RHYTHMS)
    strengths: Floats = np.log(np.add.reduceat(swings, starts) / size + 1e-3)
    return strengths
