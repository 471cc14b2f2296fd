"""Moving about in the picture stream of a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition, Stream

from app.errors import UnreadableMedia
from app.media import transparency
from app.media.container import MediaFile, decode, open_media, packets, picture_stream
from app.media.display import Display, Sample

FAR_SECONDS = 30 * 24 * 3600
"""Past the end of any video."""
USUAL_RATE = 25
"""Frames a second, for a stream that states none."""
SHARP_PIXELS = 1280 * 720
"""From this size on, scaling down hides the block edges that the loop filter would smooth."""


class NeedsPillow(Exception):
    """The file is one for `pillow.frames`."""


class Track:
    """Either jump about in it or play it, since each sets up the decoder in its own way.

    Times are in seconds from the first frame.
    """

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream, self._codec = container, stream, transparency.codec_for(stream)
        self._display = Display(stream)
        self._tick = float(stream.time_base or 1)
        self._origin = stream.start_time or 0
        self._first_stamp = self._origin
        self._decoded: set[float] = set()
        self._codec.thread_count = 1
        if self._codec.name == "libdav1d":
            self._codec.options["filmgrain"] = "0"

    @property
    def is_still(self) -> bool:
        form = self._container.format.name
        cover = Disposition.attached_pic in self._stream.disposition
        single = self._stream.frames == 1 and len(self._stream.index_entries) <= 1
        return cover or single or form.endswith("_pipe") or form == "mjpeg"

    @property
    def rate(self) -> float:
        return float(self._stream.average_rate or self._stream.guessed_rate or USUAL_RATE)

    @property
    def pixels(self) -> int:
        """In a frame. Some formats say so only once a frame is decoded."""
        return self._codec.width * self._codec.height

    def prepare_to_jump(self) -> None:
        if self.pixels >= SHARP_PIXELS:
            self._codec.options["skip_loop_filter"] = "all"
        first = next(self._packets(), None)
        if first and first.dts is not None:  # with B-frames, decoding starts before showing does
            self._first_stamp = min(first.dts, self._origin)
        if first and self._codec.name == "h264":
            # Only the first packet names the encoder, whose known bugs the decoder must allow for.
            self._codec.skip_frame = "ALL"
            decode(self._codec, first)
            self._codec.skip_frame = "DEFAULT"

    def length(self) -> float:
        """Measured on the last packets, since the stated duration may be missing, wrong or cut short."""
        if Flags.no_timestamps in Flags(self._container.format.flags):
            return sum(1 for _ in self._packets()) / self.rate
        for start in (FAR_SECONDS, 0):
            if self._seek(start) and (last := max(map(self._seconds, self._packets()), default=0)) > 0:
                return last + 1 / self.rate
        index = self._stream.index_entries  # out of time: as far as the demuxer got in building one
        return self._since_origin(index[-1].timestamp) if len(index) else 0

    def keyframe_near(self, seconds: float, reach: float) -> Sample | None:
        """The keyframe that seeking finds, unless it was decoded before."""
        if not self._seek(seconds):
            return None
        for packet in self._packets():  # without an index, a seek lands between keyframes
            found = self._seconds(packet)
            if packet.is_keyframe:
                usable = found not in self._decoded and transparency.stands_alone(self._codec, packet)
                return self._decode_alone(packet, found) if usable else None
            if found > seconds + reach:
                break
        return None

    def play(self) -> Iterator[Sample]:
        """Frames in order, without those that no other frame is built on."""
        still = self.is_still
        if not still:
            self._codec.thread_count, self._codec.thread_type = 2, "AUTO"
            self._codec.skip_frame = "NONREF"
        for count, packet in enumerate(chain(self._packets(), [None])):
            for frame in decode(self._codec, packet):
                self._display.note(frame)
                seconds = count / self.rate if frame.pts is None else self._since_origin(frame.pts)
                yield Sample(None if still else seconds, frame, self._display)

    def _decode_alone(self, packet: "av.Packet[Stream]", seconds: float) -> Sample | None:
        self._decoded.add(seconds)
        # Draining hands the frame over at once. Otherwise the decoder holds it until several more arrive.
        frames = decode(self._codec, packet) or decode(self._codec, None)
        if not frames:
            return None
        self._display.note(frames[0])
        return Sample(seconds, frames[0], self._display)

    def _seek(self, seconds: float) -> bool:
        stamp = self._origin + int(seconds / self._tick) if seconds else self._first_stamp
        try:
            self._container.seek(stamp, stream=self._stream)
        except (av.FFmpegError, OverflowError):
            return False
        self._codec.flush_buffers()  # seeking flushes only the stream's own decoder
        return True

    def _packets(self) -> Iterator["av.Packet[Stream]"]:
        return packets(self._container, self._stream)

    def _seconds(self, packet: "av.Packet[Stream]") -> float:
        stamp = packet.dts if packet.pts is None else packet.pts
        return 0 if stamp is None else self._since_origin(stamp)

    def _since_origin(self, stamp: int) -> float:
        return max(0.0, (stamp - self._origin) * self._tick)


@contextmanager
def open_track(file: MediaFile) -> Iterator[Track | None]:
    """None for a file with only sound."""
    if _is_animated_webp(file):
        raise NeedsPillow
    with open_media(file) as container:
        stream = picture_stream(file, container)
        if stream and _is_in_parts(container, stream):
            raise NeedsPillow
        if not stream and not any(next(packets(container, sound), None) for sound in container.streams.audio):
            raise UnreadableMedia("The file is truncated or has no picture or sound. Send the whole file.")
        yield Track(container, stream) if stream else None


def _is_animated_webp(file: MediaFile) -> bool:
    file.seek(0)
    head = file.read(21)
    return head[8:-5] == b"WEBPVP8X" and bool(head[-1] & 0b10)  # the animation flag: RFC 9649, section 2.7


def _is_in_parts(container: InputContainer, shown: av.VideoStream) -> bool:
    """Whether it is a HEIC or AVIF picture whose tiles or transparency FFmpeg gives as separate streams."""
    brands = container.metadata.get("major_brand", "") + container.metadata.get("compatible_brands", "")
    streams = container.streams.video
    if "avis" in brands:
        return sum(stream.frames > 1 for stream in streams) > 1
    tile = Disposition.dependent in shown.disposition
    return shown.frames == 1 and (tile or ("mif1" in brands and len(streams) > 1))
