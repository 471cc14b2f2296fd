"""Generated videos, pictures and sounds. A scene is a seed: the same seed always looks the same."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

SIZE = (320, 240)


@cache
def _backdrop(seed):
    random = np.random.default_rng(seed)
    canvas = cv2.resize(random.integers(40, 256, (3, 4, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    # Each scene has its own kind and size of mark, so that its texture differs as well as its colours.
    corners, radius = random.integers(2, 7), random.integers(8, 40)
    for _ in range(2400 // radius):
        points = random.integers((0, 0), SIZE) + random.integers(-radius, radius, (corners, 2))
        cv2.polylines(canvas, [points.astype(np.int32)], True, random.integers(0, 256, 3).tolist(), 2)
    return canvas


def scene(seed, seconds=0.0, size=SIZE):
    """The RGB pixels of a scene, which drifts slowly sideways. The seed None is black."""
    if seed is None:
        return np.zeros((size[1], size[0], 3), np.uint8)
    return cv2.resize(np.roll(_backdrop(seed), round(4 * seconds), axis=1), size)


def picture(seed, size=SIZE, extension=".jpg"):
    """The first frame of a scene, as the bytes of a picture file."""
    return cv2.imencode(extension, scene(seed, size=size)[..., ::-1])[1].tobytes()


def which_scene(pixels, seeds):
    """The seed whose scene looks most like these pixels."""

    def colours(rgb):
        return cv2.resize(rgb, (4, 4), interpolation=cv2.INTER_AREA).astype(float)

    return min(seeds, key=lambda seed: np.abs(colours(scene(seed)) - colours(pixels)).sum())


def write_clip(path, scenes, *, seconds_per_scene=1.0, rate=10, size=SIZE, **settings):
    """Write the scenes one after another, and return the path. Settings are those of `write_frames`."""
    count = round(seconds_per_scene * rate)
    frames = (scene(seed, index / rate, size) for seed in scenes for index in range(count))
    return write_frames(path, frames, rate=rate, size=size, **settings)


def write_frames(
    path,
    frames,
    *,
    rate=10,
    size=SIZE,
    container="mp4",
    codec="libx264",
    layout="yuv420p",
    keyframe_every=5,
    container_options=None,
    codec_options=None,
    prepare=None,
):
    """Write RGB arrays or PyAV frames as a video. `prepare` may change the stream before the first."""
    quick = {
        "libx264": {"preset": "veryfast", "sc_threshold": "0"},
        "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
        "libvpx": {"deadline": "realtime"},
        "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
    }
    with av.open(str(path), "w", format=container, container_options=container_options) as output:
        stream = output.add_stream(codec, rate=rate, options=quick.get(codec, {}) | (codec_options or {}))
        stream.width, stream.height = size
        stream.pix_fmt = layout
        stream.codec_context.gop_size = keyframe_every
        stream.codec_context.thread_count = 1
        if prepare:
            prepare(stream)
        for index, frame in enumerate(frames):
            if isinstance(frame, np.ndarray):
                frame = av.VideoFrame.from_ndarray(frame, "rgb24")
            frame.pts, frame.time_base = index, Fraction(1, rate)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return Path(path)


def write_animation(path, scenes, *, milliseconds=100):
    """Write an animated WebP with one frame of each scene, and return the path."""
    first, *others = (Image.fromarray(scene(seed)) for seed in scenes)
    first.save(path, "WEBP", save_all=True, append_images=others, duration=milliseconds)
    return Path(path)


def write_sound(path, *, seconds=1.0, hertz=440, cover=None):
    """Write a tone as FLAC, with a scene as its cover art if `cover` is a seed, and return the path."""
    rate = 16_000
    tone = (8000 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.int16)
    frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w", format="flac") as output:
        sound = output.add_stream("flac", rate=rate, layout="mono")
        if cover is not None:
            art = output.add_stream("mjpeg")
            art.width, art.height = SIZE
            art.pix_fmt = "yuvj420p"
            art.disposition = av.stream.Disposition.attached_pic
            output.mux(art.encode(av.VideoFrame.from_ndarray(scene(cover), "rgb24")) + art.encode(None))
        output.mux(sound.encode(frame) + sound.encode(None))
    return Path(path)
