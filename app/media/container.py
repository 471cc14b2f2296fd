"""Opening an untrusted file with PyAV, and reading past the damage in it."""

import io
import math
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import av
import av.logging
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from app.errors import TooLarge, UnreadableMedia
from app.media import mp4
from app.media.limits import MAX_PIXELS

# Only formats that hold their own media. FFmpeg would open whatever a playlist names.
VIDEO_FORMATS = "mov,matroska,avi,asf,flv,mpegts,mpeg,mpegvideo,ogg,mxf,dv,rm,wtv,nut,ivf,h264,hevc,m4v,obu"
PICTURE_FORMATS = "gif,apng,mjpeg,jpeg_pipe,png_pipe,webp_pipe,webp_anim,gif_pipe,bmp_pipe,tiff_pipe"
SOUND_FORMATS = "mp3,aac,wav,w64,flac,aiff,caf,amr,ac3,eac3,dts,ape,wv,au"
OPEN_OPTIONS = {
    "format_whitelist": f"{VIDEO_FORMATS},{PICTURE_FORMATS},{SOUND_FORMATS}",
    "protocol_whitelist": "none",
    # Opening would otherwise decode frames of any size, only to describe them. The price: a stream's
    # size, pixel format and sample rate may be unknown until its first frame.
    "codec_whitelist": "none",
}
# PyAV 18 would refuse a file whose title is not UTF-8. PyAV 19 neither does so nor takes the argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
PLAYLIST = re.compile(rb"#EXTM3U|ffconcat|\[playlist\]|<(MPD|asx|smil|playlist)\b|^file\s", re.IGNORECASE)
OVERSIZED = re.compile(
    r"exceeds specified max pixel count|size \d+x\d+ exceeds limit|size [1-9]\d*x[1-9]\d* is invalid"
)
COUNTED_PACKETS = 300
"""From the start of a file with several picture streams, to tell which of them move."""
STILL_SHARE = 1 / 8
"""A stream with fewer frames than this share of another's is a poster or a row of previews."""


class MediaFile(io.FileIO):
    """A file that seems to end at a deadline, which bounds the scans that FFmpeg makes inside one call."""

    deadline = math.inf
    """On the clock of time.monotonic."""
    amendments: Mapping[int, int] = {}
    """Bytes that are read in place of the stored ones, by position."""

    def __init__(self, path: Path) -> None:
        try:
            super().__init__(path)
        except OSError as error:
            raise UnreadableMedia(f"The file cannot be opened: {error.strerror}. Check its path.") from error
        self.name = "upload"  # the content decides the format, never the extension

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size) if time.monotonic() < self.deadline else b""
        if not self.amendments:
            return data
        start, amended = self.tell() - len(data), bytearray(data)
        for position, byte in self.amendments.items():
            if 0 <= position - start < len(data):
                amended[position - start] = byte
        return bytes(amended)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        try:
            return super().seek(offset, whence)
        except OSError:  # a damaged index points anywhere; FFmpeg expects a status
            return -1


@contextmanager
def open_media(file: MediaFile) -> Iterator[InputContainer]:
    """The file's streams. FFmpeg can reach no other file and no network."""
    file.seek(0)
    head = file.read(1024)
    if not head:
        raise UnreadableMedia("The file is empty. Send it again.")
    if b"ftyp" in head[:8] and not file.amendments:
        file.amendments = mp4.plain_codec_tags(file)
    file.seek(0)
    try:
        container = av.open(file, "r", container_options=OPEN_OPTIONS, **_ANY_METADATA)
    except av.FFmpegError as error:
        if PLAYLIST.search(head):
            raise UnreadableMedia("The file is a playlist, not a video. Send the video itself.") from error
        raise UnreadableMedia(
            "The file is not media of a known format, or is truncated. Send a whole video, picture or sound."
        ) from error
    with container:
        yield container


def picture_stream(file: MediaFile, container: InputContainer) -> av.VideoStream | None:
    """The stream that a player would show: the main moving one, else a still, else the cover art."""
    tracks = [
        stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition
    ]
    moving = _moving(file) if len(tracks) > 1 else set()

    def rank(stream: av.VideoStream) -> tuple[bool, bool, bool, int]:
        codec, default = stream.codec_context, Disposition.default in stream.disposition
        return stream in tracks, stream.index in moving, default, codec.width * codec.height

    streams = container.streams.video
    known = [stream for stream in streams if stream.codec_context is not None]
    if streams and not known:
        raise UnreadableMedia("The video's codec is unknown. Export it as H.264, HEVC, VP9 or AV1.")
    return max(known, key=rank, default=None)


def _moving(file: MediaFile) -> set[int]:
    """The indexes of the streams that move. Packets are counted, since few formats state their number."""
    position, counts = file.tell(), Counter[int]()
    with open_media(file) as container, suppress(av.FFmpegError, IndexError):
        for packet in islice(container.demux(container.streams.video), COUNTED_PACKETS):
            counts[packet.stream.index] += bool(packet.size)
    file.seek(position)  # where the caller's container left it
    return {index for index, count in counts.items() if count > max(1, STILL_SHARE * max(counts.values()))}


def packets(container: InputContainer, stream: Stream) -> Iterator["av.Packet[Stream]"]:
    """The stream's whole packets, from the current position to the end or to where the file breaks off."""
    for other in container.streams:
        other.discard = Discard.default if other is stream else Discard.all
    with suppress(av.FFmpegError, IndexError):  # IndexError: PyAV, when a stream appears in mid-file
        for packet in container.demux(stream):
            if packet.size and not packet.is_corrupt:
                yield packet


def packet_seconds(container: InputContainer, packet: "av.Packet[Stream]") -> float | None:
    """As a player counts them, from the start of the file."""
    if packet.pts is None or not packet.time_base:
        return None
    return max(float(packet.pts * packet.time_base) - (container.start_time or 0) / av.time_base, 0)


def decode(codec: av.VideoCodecContext, packet: "av.Packet[Stream] | None") -> list[av.VideoFrame]:
    """The frames that a packet completes, none if it is damaged. None drains the decoder."""
    if not codec.is_open:
        codec.options["max_pixels"] = str(MAX_PIXELS)
    # Decoder threads would log after the capture ends, into PyAV while its level changes.
    with _error_log(enabled=codec.thread_count == 1) as log, suppress(av.FFmpegError):
        if codec.width * codec.height <= MAX_PIXELS:
            return codec.decode(packet)
    if codec.width * codec.height > MAX_PIXELS or any(OVERSIZED.search(message) for _, _, message in log):
        raise oversized()
    return []


def oversized() -> TooLarge:
    return TooLarge(f"The frame is oversized: over {MAX_PIXELS // 10**6} megapixels. Export it smaller.")


@contextmanager
def _error_log(enabled: bool) -> Iterator[list[tuple[int, str, str]]]:
    """FFmpeg tells an oversized frame from a damaged one only in its log, which is otherwise off."""
    av.logging.set_skip_repeated(False)
    with av.logging.Capture(local=False) as log:
        av.logging.set_level(av.logging.ERROR if enabled else None)
        try:
            yield log
        finally:
            av.logging.set_level(None)
