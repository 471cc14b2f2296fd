import cv2
import numpy as np
import pytest

from app.errors import TooLarge, UnreadableMedia
from tests.clips import picture, scene, which_scene, write_clip, write_frames


@pytest.fixture
def pictures(tmp_path):
    def write(contents):
        paths = [tmp_path / str(index) for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return paths

    return write


def png(rgb):
    return cv2.imencode(".png", rgb[..., ::-1])[1].tobytes()


def test_unchanging_video_gives_one_keyframe(keyframes, upload):
    assert len(keyframes(write_frames(upload, [scene(1)] * 80))) == 1


def test_blank_frames_are_dropped(keyframes, upload):
    found = keyframes(write_clip(upload, [None, 1, None, 2], seconds_per_scene=0.5))
    assert [which_scene(keyframe.picture(), [None, 1, 2]) for keyframe in found] == [1, 2]


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (0, 0, 255)])
def test_noisy_plain_video_gives_nothing(keyframes, upload, colour):
    noise = np.random.default_rng(0).normal(0, 4, (10, 240, 320, 3))
    assert keyframes(write_frames(upload, (noise + colour).clip(0, 255).astype(np.uint8))) == []


def test_dim_scenes_are_kept_and_told_apart(keyframes, pictures):
    assert len(keyframes(*pictures([png(scene(seed) // 6 + 20) for seed in (1, 2)]))) == 2


@pytest.mark.parametrize(("inner", "shape"), [((1280, 536), (224, 535)), ((404, 720), (399, 224))])
def test_black_bars_are_cut_off_without_loss_of_size(keyframes, upload, inner, shape):
    across, down = (1280 - inner[0]) // 2, (720 - inner[1]) // 2
    boxed = np.pad(scene(1, size=inner), ((down, down), (across, across), (0, 0)))
    [keyframe] = keyframes(write_frames(upload, [boxed] * 2, size=(1280, 720)))
    shown = keyframe.picture()
    assert shown.shape[:2] == pytest.approx(shape, rel=0.03)
    assert min(edge.mean() for edge in (shown[0], shown[-1], shown[:, 0], shown[:, -1])) > 60


def test_night_sky_is_no_bar(keyframes, pictures):
    night = scene(1)
    night[:70] = 0
    [keyframe] = keyframes(*pictures([png(night)]))
    assert keyframe.picture().shape == (224, 299, 3)


@pytest.mark.parametrize(
    ("size", "shape"), [((1920, 1080), (224, 398)), ((100, 60), (60, 100)), ((6000, 500), (56, 672))]
)
def test_keyframe_is_small_and_keeps_its_shape(keyframes, pictures, size, shape):
    [keyframe] = keyframes(*pictures([picture(1, size)]))
    assert keyframe.picture().shape[:2] == shape
    assert len(keyframe.jpeg) < 40_000


def test_eight_pictures_are_kept_spread_over_all(keyframes, pictures):
    found = keyframes(*pictures([picture(seed) for seed in range(32)]))
    assert sorted(which_scene(keyframe.picture(), range(32)) for keyframe in found) == list(range(0, 32, 4))
    assert {keyframe.seconds for keyframe in found} == {None}


def test_repeated_pictures_make_room_for_others(keyframes, pictures):
    found = keyframes(*pictures([picture(seed) for seed in [1] * 9 + [2, 1, 1, 3]]))
    assert sorted(which_scene(keyframe.picture(), range(4)) for keyframe in found) == [1, 2, 3]


def test_too_many_pictures_are_refused(keyframes, pictures):
    with pytest.raises(TooLarge, match=r"Too many frames: 33 .* at most 32"):
        keyframes(*pictures([picture(1)] * 33))


def test_error_says_which_picture_is_bad(keyframes, pictures):
    with pytest.raises(UnreadableMedia, match="Picture 2 of 3: The file is empty"):
        keyframes(*pictures([picture(1), b"", picture(2)]))
