"""Generated speech, and files that hold it."""

import shutil
import subprocess
import tempfile
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest

from app.media.audio import RATE, samples

TINY = "openai/whisper-tiny"
_PACKET = RATE


@cache
def voice(text, language="en-us"):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "voice.wav"
        subprocess.run(["espeak-ng", "-v", language, "-s", "140", "-w", path, text], check=True)
        with av.open(path) as container:
            return np.concatenate(list(samples(container, container.streams.audio[0])))


def timeline(seconds, sounds):
    """Silence, with each sound at its second."""
    whole = np.zeros(round(seconds * RATE), np.float32)
    for start, sound in sounds.items():
        whole[start * RATE :][: len(sound)] = sound
    return whole


def write_recording(path, sound, captions=None, **options):
    """FLAC, in the container that the name asks for. `captions` is SRT, which becomes a track."""
    with av.open(path, "w", options=options) as output:
        stream = output.add_stream("flac", RATE, layout="mono")
        if captions:
            path.with_suffix(".track").write_text(captions)
            with av.open(path.with_suffix(".track"), format="srt") as source:
                track = output.add_stream_from_template(source.streams[0])
                for packet in (packet for packet in source.demux() if packet.size):
                    packet.stream = track
                    output.mux(packet)
        for start in range(0, len(sound), _PACKET):
            frame = av.AudioFrame.from_ndarray(sound[None, start : start + _PACKET], "flt", "mono")
            frame.rate, frame.pts, frame.time_base = RATE, start, Fraction(1, RATE)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return path
