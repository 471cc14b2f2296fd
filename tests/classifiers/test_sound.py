import wave
from contextlib import suppress

import numpy as np
import pytest

from app.classifiers.sound import listen
from app.errors import UnreadableMedia
from tests.clips import write_clip, write_sound
from tests.damage import damaged


def wav(path, sound, rate=16_000, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes((np.repeat(sound, channels) * 32_000).astype("<i2").tobytes())
    return path


def warble(seconds, rate=16_000, hertz=440):
    time = np.arange(seconds * rate) / rate
    return 0.4 * np.sin(2 * np.pi * hertz * time) * (1.2 + np.sin(2 * np.pi * 3 * time))


def distance(one, other):
    return np.abs(next(listen(one)) - next(listen(other))).mean()


def test_summary_follows_the_sound_and_not_its_volume_rate_or_channels(tmp_path):
    original = wav(tmp_path / "original.wav", warble(3))
    copy = wav(tmp_path / "copy.wav", warble(3, 44_100) / 4, 44_100, channels=2)
    higher = wav(tmp_path / "higher.wav", warble(3, hertz=2_000))
    assert distance(original, copy) < distance(original, higher) / 10


def test_long_file_is_heard_past_its_opening(tmp_path):
    late = wav(tmp_path / "late.wav", np.append(np.zeros(16_000 * 20), warble(20)))
    assert len(list(listen(late))) == 1


@pytest.mark.parametrize("seconds", [0.2, 1, 30])
def test_summary_has_one_length_and_is_finite(tmp_path, seconds):
    (summary,) = listen(write_sound(tmp_path / "tone.flac", seconds=seconds))
    assert summary.shape == (140,)
    assert np.isfinite(summary).all()


def test_silence_a_click_and_no_sound_track_give_no_summary(tmp_path):
    files = wav(tmp_path / "a.wav", np.zeros(16_000)), wav(tmp_path / "b.wav", np.ones(100))
    assert [list(listen(path)) for path in (*files, write_clip(tmp_path / "c.mp4", [1]))] == [[], [], []]


def test_damaged_sound_gives_a_finite_summary_or_a_clear_error(tmp_path):
    path, heard = write_sound(tmp_path / "tone.flac"), []
    for data in damaged(path.read_bytes(), 60):
        path.write_bytes(data)
        with suppress(UnreadableMedia):
            heard += listen(path)
    assert len(heard) > 20
    assert np.isfinite(heard).all()
