import pytest
from PIL import Image

from app.errors import TooLarge, UnreadableMedia
from app.media import keyframe_selection, pillow
from app.media.container import MediaFile
from tests.clips import scene, which_scene, write_animation
from tests.damage import damaged


def test_animated_webp_gives_frames_from_all_its_length(keyframes, upload):
    found = keyframes(write_animation(upload, range(16)))
    assert [which_scene(keyframe.picture(), range(16)) for keyframe in found] == list(range(1, 16, 2))
    assert [keyframe.seconds for keyframe in found] == pytest.approx([n / 10 for n in range(1, 16, 2)])


def test_animation_that_runs_out_of_time_gives_its_first_frame(decoder, upload):
    found = decoder.run(keyframe_selection.keyframes, [write_animation(upload, range(16))], 0)
    assert [keyframe.seconds for keyframe in found] == [0]


def test_avif_is_a_still_that_is_turned_as_it_says(upload):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(scene(1)).save(upload, "AVIF", exif=exif, speed=10)
    with MediaFile(upload) as file:
        [sample] = pillow.frames(file, 8)
    assert (sample.seconds, sample.picture(240).shape) == (None, (320, 240, 3))


def test_oversized_animation_is_refused(upload, monkeypatch):
    monkeypatch.setattr(pillow, "MAX_PIXELS", 320 * 240 - 1)
    with MediaFile(write_animation(upload, [1, 2])) as file, pytest.raises(TooLarge, match="oversized"):
        next(pillow.frames(file, 8))


def test_damaged_animation_gives_keyframes_or_a_clear_error(keyframes, upload):
    readable = 0
    for data in damaged(write_animation(upload, range(3)).read_bytes(), 24):
        upload.write_bytes(data)
        try:
            readable += bool(keyframes(upload))
        except UnreadableMedia as error:
            assert "The decoder" not in str(error)
    assert readable > 5
