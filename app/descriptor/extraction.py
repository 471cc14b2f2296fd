"""Reads a whole file into its descriptor."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from app.classifiers.sound import HOP, mel_filters, power_spectra
from app.descriptor import appearance, texture
from app.descriptor.codebook import TEXTONS, WORDS, Codebook
from app.descriptor.haar import STEP, multiscale
from app.media import pillow
from app.media.audio import RATE, samples, sound_stream
from app.media.container import MediaFile, open_media
from app.media.display import Sample
from app.media.track import NeedsPillow, open_track
from app.runtime.arrays import Floats, Picture

SOUND_SERIES = 32 + 1
PICTURE_SERIES = 2 + 64 + 2 + 4 + TEXTONS
MOST_SAMPLES = round(6 * 3600 / STEP)
_LOCAL_EVERY = 3  # 0.9 s
_RAREST_WORD = 0.05  # occurrences a picture
_LONGEST_HOLD = 200  # a broken timestamp may claim hours
_HEARTBEAT_SECONDS = 1


def describe(paths: Sequence[Path], codebook: Codebook) -> Iterator[Floats | None]:
    """For `Decoder.run`: `None` every second, as a sign of life, and at last the descriptor."""
    series, sound, beat = _PictureSeries(codebook), list[Floats](), time.monotonic()
    for path in paths:
        with MediaFile(path) as file:
            for steps in (map(series.add, _pictures(file)), map(sound.append, _spectra(file))):
                for _ in steps:
                    if time.monotonic() > beat + _HEARTBEAT_SECONDS:
                        beat = time.monotonic()
                        yield None
    heard = np.array(sound) if sound else np.zeros((1, SOUND_SERIES))
    yield np.concatenate([multiscale(heard).ravel(), multiscale(series.series()).ravel(), series.histogram()])


def _pictures(file: MediaFile) -> Iterator[Picture]:
    """What is on the screen every 0.3 s."""
    taken, picture = 0, None
    for sample in _frames(file):
        if (due := int((sample.seconds or 0) / STEP + 1e-6) + 1) > taken:
            if picture is not None:
                yield from [picture] * min(due - taken - 1, _LONGEST_HOLD)
            yield (picture := texture.resized(sample.picture(min(texture.SIZE))))
            if (taken := due) >= MOST_SAMPLES:
                return


def _frames(file: MediaFile) -> Iterator[Sample]:
    try:
        with open_track(file) as track:
            yield from track.play() if track else ()
    except NeedsPillow:
        yield from pillow.frames(file, MOST_SAMPLES)


def _spectra(file: MediaFile) -> Iterator[Floats]:
    """The spectrogram's 32 bins and the volume, each averaged over 0.3 s."""
    with open_media(file) as container:
        stream = sound_stream(container)
        blocks = _blocks(samples(container, stream) if stream else (), round(STEP * RATE) // HOP * HOP)
        for _, block in zip(range(MOST_SAMPLES), blocks, strict=False):
            bins = (power_spectra(block) @ mel_filters()).mean(axis=0)
            yield np.log1p(1e4 * np.append(bins, 1e2 * np.square(block).mean()))


def _blocks(runs: Iterable[Floats], size: int) -> Iterator[Floats]:
    held: Floats = np.zeros(0, np.float32)
    for run in runs:
        held = np.concatenate([held, run])
        while len(held) >= size:
            yield held[:size]
            held = held[size:]


class _PictureSeries:
    def __init__(self, codebook: Codebook) -> None:
        self._codebook = codebook
        self._rows: list[Floats] = []
        self._colours: list[Floats] = []
        self._words = np.zeros(WORDS, np.float32)

    def add(self, picture: Picture) -> None:
        energies = texture.gabor_energies(grey := texture.grey_of(picture))
        if len(self._rows) % _LOCAL_EVERY == 0:
            np.add.at(self._words, self._codebook.words(texture.local_descriptors(grey, energies)), 1)
        textons = self._codebook.texton_shares(texture.patches(energies))
        people = [*appearance.faces(grey), *appearance.skin(picture)]
        self._rows.append(np.concatenate([appearance.hue_saturation(picture), people, textons]))
        self._colours.append(appearance.colours(picture))

    def series(self) -> Floats:
        if not self._rows:
            return np.zeros((1, PICTURE_SERIES))
        return np.hstack([appearance.motion_and_cuts(np.array(self._colours)), self._rows])

    def histogram(self) -> Floats:
        """Each word's occurrences a picture, without the rare words, which are mostly noise."""
        rates = self._words / max(-(-len(self._rows) // _LOCAL_EVERY), 1)
        return np.where(rates >= _RAREST_WORD, rates, 0)
