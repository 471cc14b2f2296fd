import numpy as np
import pytest

from app.media.audio import RATE
from app.media.speech_excerpts import EXCERPT_SECONDS, excerpts
from tests.voices import timeline, voice, write_recording

SENTENCE = "Today we are going to talk about the history of the railway."


def found(path, budget):
    return list(filter(None, excerpts(path, budget)))


@pytest.mark.parametrize(("name", "options"), [("a.flac", {}), ("a.mkv", {}), ("live.mkv", {"live": "1"})])
def test_excerpts_come_from_all_over_the_file_and_know_their_time(tmp_path, name, options):
    starts = [1, 255, 551]
    sound = timeline(600, dict.fromkeys(starts, voice(SENTENCE)))
    heard = found(write_recording(tmp_path / name, sound, **options), 2 * EXCERPT_SECONDS)
    assert [excerpt.seconds_in_file(0) for excerpt in heard] == pytest.approx([1, 551], abs=0.5)
    assert heard[0].seconds_in_file(len(heard[0].sound) / RATE - 1) == pytest.approx(257, abs=2)


def test_the_budget_bounds_what_is_taken_of_unbroken_speech(tmp_path):
    heard = found(write_recording(tmp_path / "a.flac", np.tile(voice(SENTENCE), 40)), 2 * EXCERPT_SECONDS)
    assert [len(excerpt.sound) / RATE for excerpt in heard] == pytest.approx([29.5, 29.5], abs=0.5)


def test_silence_noise_and_chords_hold_no_speech(tmp_path):
    time = np.arange(10 * RATE) / RATE
    noise = np.random.default_rng(0).normal(0, 0.1, len(time))
    chords = sum(np.sin(2 * np.pi * hertz * 1.06 ** (time // 0.5) * time) for hertz in (220, 277, 330)) / 4
    assert found(write_recording(tmp_path / "a.flac", timeline(30, {10: noise, 20: chords})), 240) == []
