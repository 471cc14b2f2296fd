"""Files whose stored pixels are not what a player shows."""

import io

import av
import numpy as np
import pillow_heif
import pytest
from av.bitstream import BitStreamFilterContext
from av.stream import Disposition
from PIL import Image

from app.errors import UnreadableMedia
from tests.clips import SIZE, scene, which_scene, write_clip, write_frames
from tests.media.test_display import assert_shows


def half_hidden(seed, hidden=slice(160, None)):
    """RGBA pixels, and how they look on white."""
    rgba, shown = np.dstack([scene(seed), np.full(SIZE[::-1], 255, np.uint8)]), scene(seed)
    rgba[:, hidden, 3], shown[:, hidden] = 0, 255
    return rgba, shown


@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9"])
@pytest.mark.parametrize("keyframe_every", [3, 100])
def test_transparent_part_of_webm_is_not_shown(keyframes, upload, codec, keyframe_every):
    pairs = [half_hidden(1), half_hidden(2, slice(160))]
    frames = [av.VideoFrame.from_ndarray(rgba, "rgba") for rgba, _ in pairs for _ in range(10)]
    settings = {"codec_options": {"auto-alt-ref": "0", "b": "2M"}, "keyframe_every": keyframe_every}
    found = keyframes(
        write_frames(upload, frames, container="webm", codec=codec, layout="yuva420p", **settings)
    )
    for keyframe, (_, shown) in zip(found, pairs, strict=True):
        assert_shows([keyframe], shown)


def save_heic(path, pixels, **settings):
    pillow_heif.from_pillow(Image.fromarray(pixels)).save(
        path, enc_params={"preset": "ultrafast"}, **settings
    )


@pytest.mark.parametrize("form", ["AVIF", "animated AVIF", "HEIC"])
def test_transparent_part_of_a_picture_is_not_shown(keyframes, upload, form):
    rgba, shown = half_hidden(1)
    if form == "HEIC":
        save_heic(upload, rgba)
    else:
        more = [Image.fromarray(rgba)] * 2 if "animated" in form else []
        Image.fromarray(rgba).save(upload, "AVIF", speed=10, save_all=True, append_images=more, duration=100)
    assert_shows(keyframes(upload), shown)


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, -1)])
def test_tiled_heic_is_put_together_and_upright(keyframes, upload, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    save_heic(upload, scene(1), tile_size=128, exif=exif.tobytes())
    with av.open(upload) as container:
        assert len(container.streams.video) == 6
    assert_shows(keyframes(upload), np.rot90(scene(1), turns))
    upload.write_bytes(upload.read_bytes()[:2000])
    with pytest.raises(UnreadableMedia, match=r"damaged|truncated"):
        keyframes(upload)


@pytest.mark.parametrize(
    ("mode", "packed"),
    [
        ("left_right", np.hstack([scene(1), scene(2)])),
        ("right_left", np.hstack([scene(2), scene(1)])),
        ("top_bottom", np.vstack([scene(1), scene(2)])),
        ("bottom_top", np.vstack([scene(2), scene(1)])),
        ("row_interleaved_lr", np.stack([scene(1), scene(2)], 1).reshape(480, 320, 3)),
        ("col_interleaved_rl", np.stack([scene(2), scene(1)], 2).reshape(240, 640, 3)),
        ("mono", scene(1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_stereo_matroska_shows_the_left_view(keyframes, upload, mode, packed):
    write_frames(
        upload,
        [packed] * 3,
        size=packed.shape[1::-1],
        container="matroska",
        layout="yuv444p",
        codec_options={"crf": "8"},
        prepare=lambda stream: stream.metadata.update(stereo_mode=mode),
    )
    assert_shows(keyframes(upload), scene(1))


@pytest.mark.parametrize(("packing", "size", "axis"), [(3, (160, 240), 1), (4, (320, 120), 0)])
def test_squeezed_stereo_views_are_widened_between_keyframes_too(keyframes, upload, packing, size, axis):
    frames = [np.concatenate([scene(n, size=size), scene(9, size=size)], axis) for n in [1] * 5 + [2] * 5]
    options = {"x264-params": f"frame-packing={packing}"}
    first, second = keyframes(write_frames(upload, frames, keyframe_every=100, codec_options=options))
    assert_shows([first], scene(1))
    assert_shows([second], scene(2))


@pytest.mark.parametrize("container", ["mp4", "matroska", "nut"])
@pytest.mark.parametrize("stills", [1, 2])
def test_moving_track_is_taken_before_a_larger_default_still(keyframes, upload, container, stills):
    with av.open(str(upload), "w", format=container) as output:
        poster, video = (output.add_stream("mpeg4", rate=10) for _ in range(2))
        (poster.width, poster.height), (video.width, video.height) = (640, 480), SIZE
        poster.disposition = Disposition.default
        for stream, seeds in ((poster, [9] * stills), (video, [1] * 15 + [2] * 15)):
            for index, seed in enumerate(seeds):
                frame = av.VideoFrame.from_ndarray(scene(seed), "rgb24")
                frame.pts = index
                output.mux(stream.encode(frame))
            output.mux(stream.encode(None))
    assert [which_scene(keyframe.picture(), [1, 2, 9]) for keyframe in keyframes(upload)] == [1, 2]


@pytest.mark.parametrize("flags", ["faststart", "frag_keyframe+empty_moov", "use_metadata_tags"])
def test_av1_under_dolby_visions_tag_is_decoded(keyframes, upload, flags):
    settings = {"codec_options": {"preset": "12"}, "container_options": {"movflags": flags}}
    data = write_frames(upload, [scene(1)] * 3, codec="libsvtav1", **settings).read_bytes()
    upload.write_bytes(data.replace(b"av01", b"dav1"))
    assert_shows(keyframes(upload), scene(1))


@pytest.mark.parametrize("matrix", [10, 12, 14, 15])
def test_colour_matrix_that_the_scaler_lacks_counts_as_unstated(keyframes, upload, matrix):
    clip = write_clip(upload, [1], seconds_per_scene=0.3, container="hevc", codec="libx265").read_bytes()
    with av.open(io.BytesIO(clip)) as source:
        stream = source.streams.video[0]
        retag = BitStreamFilterContext(f"hevc_metadata=matrix_coefficients={matrix}", stream)
        upload.write_bytes(
            b"".join(bytes(new) for old in source.demux() if old.size for new in retag.filter(old))
        )
    with av.open(upload) as retagged:
        assert next(retagged.decode()).colorspace == matrix
    assert_shows(keyframes(upload), scene(1))
