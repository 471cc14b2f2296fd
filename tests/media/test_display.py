import struct
import sys
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from app.media import hdr
from app.media.display import Display
from tests.clips import picture, scene, write_frames


def assert_shows(keyframes, expected):
    [keyframe] = keyframes
    shown = keyframe.picture()
    assert shown.shape[1] / shown.shape[0] == pytest.approx(expected.shape[1] / expected.shape[0], rel=0.02)
    small = [cv2.resize(rgb, (12, 12), interpolation=cv2.INTER_AREA).astype(int) for rgb in (shown, expected)]
    assert np.abs(small[0] - small[1]).mean() < 4


@pytest.mark.parametrize("extension", [".jpg", ".png", ".webp", ".avif", ".bmp", ".tiff"])
def test_picture_formats(keyframes, upload, extension):
    upload.write_bytes(picture(1, extension=extension))
    found = keyframes(upload)
    assert_shows(found, scene(1))
    assert found[0].seconds is None


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photo_is_turned_as_its_exif_says(keyframes, upload, orientation):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, orientation, 0, 0)
    jpeg = picture(1)
    upload.write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    assert_shows(keyframes(upload), cv2.imread(str(upload), cv2.IMREAD_COLOR_RGB))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_phone_video_is_upright(keyframes, upload, turns):
    write_frames(upload, [scene(1)] * 3, prepare=lambda stream: stream.set_display_rotation(90 * turns))
    assert_shows(keyframes(upload), np.rot90(scene(1), turns))


@pytest.mark.parametrize("container", ["mp4", "mpegts"])
def test_wide_pixels_are_made_square(keyframes, upload, container):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    write_frames(upload, [scene(1)] * 10, container=container, prepare=widen)
    assert_shows(keyframes(upload), scene(1, size=(427, 240)))


def test_interlaced_video_shows_one_field(keyframes, upload):
    woven = scene(1)
    woven[1::2] = scene(2)[1::2]
    write_frames(upload, [woven] * 3, layout="yuv444p", codec_options={"x264-params": "tff=1", "crf": "10"})
    assert_shows(keyframes(upload), scene(1))


@pytest.mark.parametrize(("ink", "background"), [(0, 255), (255, 48)])
def test_transparent_logo_stays_visible(keyframes, upload, ink, background):
    logo = np.full((200, 200, 4), (ink, ink, ink, 0), np.uint8)
    logo[50:150, 50:150, 3] = 255
    upload.write_bytes(cv2.imencode(".png", logo)[1].tobytes())
    expected = np.full((200, 200, 3), background, np.uint8)
    expected[50:150, 50:150] = ink
    assert_shows(keyframes(upload), expected)


def test_hd_video_without_colour_tags_is_read_as_bt709(keyframes, upload):
    planes = np.empty((3, 720, 1280), np.uint8)
    planes[:] = np.reshape((173, 42, 26), (3, 1, 1))  # pure green in BT.709
    planes[:, :360] = 128
    frames = [av.VideoFrame.from_ndarray(planes, "yuv444p") for _ in range(2)]
    [keyframe] = keyframes(write_frames(upload, frames, size=(1280, 720), layout="yuv444p"))
    assert keyframe.picture()[-20, 20].tolist() == pytest.approx([0, 255, 0], abs=4)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(hdr.PQ, 0.38, 0.58), (hdr.HLG, 0.38, 0.75)])
def test_hdr_video_is_tone_mapped(keyframes, upload, transfer, grey, white):
    # ITU-R BT.2408 gives these signals for a grey card (26 nits) and for paper (203 nits). The card is
    # 0.128 of white, 100 in sRGB. Paper is squeezed to 0.75, which is 225.
    planes = np.full((3, 240, 320), 512, np.uint16)
    planes[0, :120], planes[0, 120:] = 64 + 876 * grey, 64 + 876 * white
    frames = [av.VideoFrame(320, 240, "yuv444p10le") for _ in range(2)]
    for frame in frames:
        for plane, values in zip(frame.planes, planes, strict=True):
            plane.update(values)
    tags = {"x264-params": f"transfer={'smpte2084' if transfer == hdr.PQ else 'arib-std-b67'}"}
    [keyframe] = keyframes(write_frames(upload, frames, layout="yuv444p10le", codec_options=tags))
    assert keyframe.picture()[[20, -20], 20].ravel().tolist() == pytest.approx([100] * 3 + [225] * 3, abs=3)


def test_frame_that_was_shown_is_freed_without_a_garbage_collection():
    frame = av.VideoFrame.from_ndarray(scene(1), "rgb24")
    holders = sys.getrefcount(frame)
    Display(None).picture(frame, 224)
    assert sys.getrefcount(frame) == holders
