import random
import socket
import struct
import zlib

import pytest

from app.errors import TooLarge, UnreadableMedia
from tests.clips import picture, write_clip
from tests.damage import damaged


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear all,\nthe video follows.\n" * 50, "not media"),
        (b"%PDF-1.7\n" + bytes(4000), "not media"),
        (random.Random(0).randbytes(100_000), "not media"),
        (b"1\n00:00:01,000 --> 00:00:02,000\nSubtitles\n", "not media"),
    ],
    ids=["empty", "text", "pdf", "noise", "subtitles"],
)
def test_file_that_is_not_media_is_refused(keyframes, upload, content, cause):
    upload.write_bytes(content)
    with pytest.raises(UnreadableMedia, match=cause):
        keyframes(upload)


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}])
def test_file_cut_before_its_first_frame_is_refused(keyframes, upload, options):
    data = write_clip(upload, [1, 2], container_options=options).read_bytes()
    upload.write_bytes(data[: data.index(b"mdat") + 100])
    with pytest.raises(UnreadableMedia, match="truncated"):
        keyframes(upload)


def test_missing_file_is_named_as_the_cause(keyframes, upload):
    with pytest.raises(UnreadableMedia, match="No such file"):
        keyframes(upload)


def test_playlist_cannot_read_another_file(keyframes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "other.mp4", [1])
    (tmp_path / "list.ffconcat").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(UnreadableMedia, match="playlist"):
        keyframes(tmp_path / "list.ffconcat")


def test_playlist_cannot_fetch_an_address(keyframes, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = tmp_path / "list.m3u8"
        playlist.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        with pytest.raises(UnreadableMedia, match="playlist"):
            keyframes(playlist)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_misleading_extension_does_not_matter(keyframes, tmp_path):
    assert len(keyframes(write_clip(tmp_path / "100%d.jpg", [1, 2], seconds_per_scene=0.5))) == 2


@pytest.mark.parametrize("side", [12_000, 60_000])
@pytest.mark.parametrize("extension", [".png", ".jpg"])
def test_oversized_picture_is_refused_from_its_header(keyframes, upload, side, extension):
    data = bytearray(picture(1, extension=extension))
    if extension == ".png":
        struct.pack_into(">II", data, 16, side, side)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    else:
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
        data[-2:-2] = bytes(10**6)  # with too little data for its size, it would count as truncated
    upload.write_bytes(data)
    with pytest.raises(TooLarge, match="oversized"):
        keyframes(upload)


def test_oversized_video_is_refused(keyframes, upload):
    data = bytearray(write_clip(upload, [1], container="ivf", codec="libvpx").read_bytes())
    struct.pack_into("<HH", data, 12, 12_000, 12_000)
    struct.pack_into("<HH", data, data.index(b"\x9d\x01\x2a") + 3, 12_000, 12_000)  # the first frame's own
    upload.write_bytes(data)
    with pytest.raises(TooLarge, match="oversized"):
        keyframes(upload)


def test_unknown_codec_is_named_as_the_cause(keyframes, upload):
    data = write_clip(upload, [1], container="webm", codec="libvpx").read_bytes()
    upload.write_bytes(data.replace(b"V_VP8", b"V_XYZ"))
    with pytest.raises(UnreadableMedia, match="codec is unknown"):
        keyframes(upload)


def test_title_that_is_not_utf8_does_not_matter(keyframes, upload):
    data = write_clip(upload, [1], container="matroska").read_bytes()
    upload.write_bytes(data.replace(b"Lavf", b"Caf\xe9"))
    assert keyframes(upload)


@pytest.mark.parametrize("container", ["mp4", "matroska", "mpegts", "avi"])
def test_damage_gives_keyframes_or_a_clear_error(keyframes, upload, container):
    clean = write_clip(upload, range(3), size=(96, 64), container=container).read_bytes()
    readable = 0
    for data in damaged(clean, 40):
        upload.write_bytes(data)
        try:
            readable += bool(keyframes(upload))
        except (UnreadableMedia, TooLarge) as error:
            assert "The decoder" not in str(error)
    assert readable > 15
