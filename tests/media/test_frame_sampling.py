import math
import struct
from itertools import count
from types import SimpleNamespace

import pytest

from app.media import frame_sampling, keyframe_selection
from app.media.container import MediaFile
from tests.clips import scene, which_scene, write_clip, write_frames, write_sound

SCENES = list(range(8))
FORMATS = {
    "mp4": {},
    "fragmented mp4": {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc": {"codec": "libx265"},
    "open groups": {"codec_options": {"x264-params": "open-gop=1"}},
    "matroska": {"container": "matroska"},
    "browser recording": {"container": "webm", "codec": "libvpx", "container_options": {"live": "1"}},
    "vp9": {"container": "webm", "codec": "libvpx-vp9"},
    "transport stream": {"container": "mpegts"},
    "avi": {"container": "avi", "codec": "mpeg4"},
    "flv": {"container": "flv", "codec": "flv"},
    "wmv": {"container": "asf", "codec": "wmv2", "keyframe_every": 10},
    "gif": {"container": "gif", "codec": "gif", "layout": "rgb8"},
    "bare h264": {"container": "h264", "rate": 25},
}


def scenes_of(keyframes, seeds=SCENES):
    return [which_scene(keyframe.picture(), seeds) for keyframe in keyframes]


@pytest.mark.parametrize("form", FORMATS)
def test_every_scene_is_found_at_its_time(keyframes, upload, form):
    found = keyframes(write_clip(upload, SCENES, **FORMATS[form]))
    assert scenes_of(found) == SCENES
    assert [keyframe.seconds for keyframe in found] == pytest.approx([n + 0.5 for n in SCENES], abs=0.55)


@pytest.mark.parametrize("container", ["mp4", "mpegts", "matroska"])
@pytest.mark.parametrize("keyframe_every", [40, 1000])
def test_clip_with_one_or_two_keyframes_is_still_covered(keyframes, upload, container, keyframe_every):
    write_clip(upload, SCENES, container=container, keyframe_every=keyframe_every)
    assert scenes_of(keyframes(upload)) == SCENES


@pytest.mark.parametrize(("deadline", "span"), [(10_000, 40), (100, 20)])
def test_video_of_one_keyframe_is_sampled_over_all_that_plays_in_time(upload, monkeypatch, deadline, span):
    write_clip(upload, range(40), rate=5, size=(96, 64), keyframe_every=1000, codec_options={"bf": "0"})
    monkeypatch.setattr(frame_sampling, "time", SimpleNamespace(monotonic=count().__next__))  # a tick a frame
    with MediaFile(upload) as file:
        monkeypatch.setattr(file, "read", super(MediaFile, file).read)  # its deadline is on the real clock
        seconds = [sample.seconds for sample in frame_sampling.samples(file, deadline, kept=[])]
    assert seconds == pytest.approx([0, *((place + 0.5) * span / 8 for place in range(1, 8))], abs=1)


def test_long_video_gives_eight_frames_and_the_first_two_are_half_of_it_apart(decoder, upload):
    write_clip(upload, range(40), seconds_per_scene=10, rate=1, size=(160, 120))
    seconds = [keyframe.seconds for keyframe in decoder.keyframes([upload])]
    assert seconds == [25, 225, 125, 325, 75, 275, 175, 375]


@pytest.mark.parametrize("milliseconds", [900.0, 143_165_000.0])
def test_wrong_duration_is_ignored(keyframes, upload, milliseconds):
    data = bytearray(write_clip(upload, SCENES, container="matroska").read_bytes())
    struct.pack_into(">d", data, data.index(b"\x44\x89\x88") + 3, milliseconds)  # the Duration element
    upload.write_bytes(data)
    assert scenes_of(keyframes(upload)) == SCENES


@pytest.mark.parametrize(
    "settings",
    [{"container_options": {"movflags": "faststart"}}, {"container": "matroska"}, {"container": "mpegts"}],
)
def test_truncated_file_gives_the_scenes_that_it_still_has(keyframes, upload, settings):
    data = write_clip(upload, SCENES, **settings).read_bytes()
    upload.write_bytes(data[: len(data) * 6 // 10])
    assert {0, 1, 2, 3} <= set(scenes_of(keyframes(upload))) <= {0, 1, 2, 3, 4, 5}


def test_video_that_runs_out_of_time_gives_what_was_found(decoder, upload):
    found = list(decoder.run(keyframe_selection.keyframes, [write_clip(upload, SCENES)], 0))
    assert 1 <= len(found) < 8


def test_file_too_long_to_measure_is_sampled_over_the_part_that_was_read(upload):
    class SlowFile(MediaFile):
        late = False

        def read(self, size=-1):
            if not self.late and self.tell() > upload.stat().st_size * 0.75:
                self.late, self.deadline = True, 0
            return super().read(size)

    write_clip(upload, range(40), seconds_per_scene=1, rate=5, **FORMATS["browser recording"])
    with SlowFile(upload) as file:
        seconds = sorted(sample.seconds for sample in frame_sampling.samples(file, math.inf, kept=SCENES))
    assert file.late
    assert len(seconds) == 8
    assert seconds[0] < 4 and 24 < seconds[-1] < 36


def test_brief_scene_is_found_between_the_first_places_looked_at(keyframes, upload):
    write_clip(upload, [None] * 4 + [3] + [None] * 11, seconds_per_scene=0.5)
    assert scenes_of(keyframes(upload)) == [3]


def test_video_of_one_frame_is_a_still(keyframes, upload):
    assert [keyframe.seconds for keyframe in keyframes(write_frames(upload, [scene(1)]))] == [None]


def test_sound_alone_gives_nothing(keyframes, upload):
    assert keyframes(write_sound(upload)) == []


def test_cover_art_is_a_still(keyframes, upload):
    [cover] = keyframes(write_sound(upload, cover=5))
    assert cover.seconds is None
    assert scenes_of([cover]) == [5]
