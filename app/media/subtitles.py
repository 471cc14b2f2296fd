"""The captions that a file holds as a track of text."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from app.media.audio import sound_stream
from app.media.container import MediaFile, open_media, packet_seconds, packets
from app.media.limits import SEARCH_SECONDS

_TEXT_CODECS = frozenset({"ass", "mov_text", "srt", "ssa", "subrip", "text", "webvtt"})
_MOST_CHARACTERS = 1_000_000


def caption_stream(container: InputContainer) -> SubtitleStream | None:
    """In the sound's language if there is a choice. A forced track has only the few foreign lines."""
    sound = sound_stream(container)
    whole = [
        stream
        for stream in container.streams.subtitles
        if stream.codec_context is not None
        and stream.codec_context.name in _TEXT_CODECS
        and Disposition.forced not in stream.disposition
    ]

    def rank(stream: SubtitleStream) -> tuple[bool, bool]:
        return bool(sound and sound.language == stream.language), Disposition.default in stream.disposition

    return max(whole, key=rank, default=None)


def tracks(path: Path) -> Iterator[str]:
    """Which of "sound" and "captions" the file has. For `Decoder.run`."""
    with MediaFile(path) as file, open_media(file) as container:
        found = {"sound": sound_stream(container), "captions": caption_stream(container)}
        yield from (name for name, stream in found.items() if stream)


def cues(path: Path) -> Iterator[list[tuple[float | None, str]]]:
    """All cues with their seconds, unless the file is too large to go through. For `Decoder.run`."""
    with MediaFile(path) as file, open_media(file) as container:
        if not (stream := caption_stream(container)):
            return
        file.deadline = time.monotonic() + 2 * SEARCH_SECONDS
        found, room = [], _MOST_CHARACTERS
        for packet in packets(container, stream):
            with suppress(av.FFmpegError, ValueError):
                for subtitle in stream.decode(packet):
                    if isinstance(subtitle, AssSubtitle):
                        text = subtitle.dialogue.decode(errors="replace")[:room]
                        found.append((packet_seconds(container, packet), text))
                        room -= len(text) + 1
            if room <= 0:
                break
        if time.monotonic() < file.deadline:
            yield found
