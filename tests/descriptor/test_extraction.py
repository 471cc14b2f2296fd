import numpy as np
import pytest
from skimage import data

from app.descriptor import appearance, codebook, texture
from app.descriptor.codebook import WORDS, Codebook
from app.descriptor.extraction import PICTURE_SERIES, SOUND_SERIES, describe
from app.descriptor.haar import FIGURES, multiscale
from tests.clips import picture, scene, write_animation, write_clip, write_sound


@pytest.fixture(scope="module")
def book():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(codebook, "PICTURES", 20)
        return Codebook.from_bytes(codebook.learn([scene(seed) for seed in range(10)]).to_bytes())


def parts(path, book):
    *_, descriptor = describe([path], book)
    assert descriptor.shape == ((SOUND_SERIES + PICTURE_SERIES) * FIGURES + WORDS,)
    assert np.isfinite(descriptor).all()
    sound, series, words = np.split(descriptor, [SOUND_SERIES * FIGURES, -WORDS])
    return sound.reshape(8, 2, 4, SOUND_SERIES), series.reshape(8, 2, 4, PICTURE_SERIES), words


def test_haar_figures_of_a_worked_example():
    # Pairs of 1 3 8 4 have the means 2 and 6, and the half differences -1 and 2.
    figures = multiscale(np.array([[1.0], [3], [8], [4]]))[..., 0]
    np.testing.assert_allclose(figures[0], [[4, 2, 2, 6], [0.5, 1.5, -1, 2]], atol=1e-6)
    np.testing.assert_allclose(figures[1], [[4, 0, 4, 4], [-2, 0, -2, -2]], atol=1e-6)
    np.testing.assert_allclose(figures[7], [[4, 0, 4, 4], [0, 0, 0, 0]], atol=1e-6)


@pytest.mark.parametrize("rate", [2, 25])
def test_cuts_are_counted_in_samples_of_three_tenths_of_a_second(tmp_path, book, rate):
    _, series, _ = parts(
        write_clip(tmp_path / "cuts.mp4", [1, None, 2], seconds_per_scene=4, rate=rate), book
    )
    assert series[0, 0, 0, 1] == pytest.approx(2 / 40, abs=0.005)


def test_local_words_tell_scenes_apart(tmp_path, book):
    def words(seed, seconds):
        found = parts(write_clip(tmp_path / "clip.mp4", [seed], seconds_per_scene=seconds), book)[2]
        return found / np.linalg.norm(found)

    assert words(1, 2) @ words(1, 4) > 2 * words(1, 2) @ words(2, 2)


def test_sound_alone_fills_the_bin_of_its_pitch(tmp_path, book):
    sound, series, words = parts(write_sound(tmp_path / "tone.flac", seconds=2, hertz=1_000), book)
    assert sound[0, 0, 0, :32].argmax() == 11  # 1,000 mel, in steps of 2,840 / 33, counted from the first
    assert not series.any()
    assert not words.any()


def test_still_picture_has_colours_and_no_change(tmp_path, book):
    (path := tmp_path / "still.jpg").write_bytes(picture(1))
    sound, series, _ = parts(path, book)
    assert series[0, 0, 0, 2:66].sum() == pytest.approx(1)
    assert not sound.any()
    assert np.abs(series[:, 1]).max() < 1e-6


def test_animated_webp_is_played(tmp_path, book):
    _, series, _ = parts(write_animation(tmp_path / "cuts.webp", [1, None, 2], milliseconds=4_100), book)
    assert series[0, 0, 0, 1] == pytest.approx(2 / 28, abs=0.005)  # samples up to the last frame's start


def test_face_and_its_skin_are_found():
    portrait = texture.resized(data.astronaut()[20:260, 70:390])
    count, largest = appearance.faces(texture.grey_of(portrait))
    assert count >= 1
    assert 0.05 < largest < 0.4
    assert appearance.skin(portrait)[1] > 0.3
    assert appearance.skin(np.full_like(portrait, (20, 90, 200))) == [0, 0, 0, 0]
