"""The sound of a file, in one channel and at one sample rate."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from app.media.container import packet_seconds, packets
from app.runtime.arrays import Floats

RATE = 16_000
SILENCE = 1e-4  # three steps of 16-bit sound


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    known = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return max(known, key=lambda stream: Disposition.default in stream.disposition, default=None)


def seek(container: InputContainer, microseconds: float) -> bool:
    with suppress(av.FFmpegError, OverflowError):
        container.seek((container.start_time or 0) + int(microseconds))
        return True
    return False


def samples(container: InputContainer, stream: av.AudioStream) -> Iterator[Floats]:
    """Runs of samples between -1 and 1, from the current position on, without the damaged ones."""
    return (run for _, run in timed_samples(container, stream))


def timed_samples(container: InputContainer, stream: av.AudioStream) -> Iterator[tuple[float | None, Floats]]:
    """Each run with the seconds of its packet, if that states them."""
    resampler, source = None, None
    for packet in chain(packets(container, stream), [None]):
        seconds = None if packet is None else packet_seconds(container, packet)
        with suppress(av.FFmpegError):
            for frame in stream.codec_context.decode(packet):
                form = frame.format.name, frame.layout.name, frame.rate
                if resampler is None or form != source:  # broadcasts change their channels midway
                    resampler, source = av.AudioResampler("flt", "mono", RATE), form
                for mono in resampler.resample(frame):
                    yield seconds, np.fmin(np.fmax(mono.to_ndarray()[0], -1), 1, dtype=np.float32)
