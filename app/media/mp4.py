"""Codec tags of MP4 that FFmpeg does not know, though it can decode what they stand for."""

import re
import struct
from typing import BinaryIO

_DOLBY_VISION_AV1 = re.compile(rb"stsd.{12}(dav1)", re.DOTALL)  # the first sample entry: ISO/IEC 14496-12
_CONTAINERS = (b"moov", b"trak", b"mdia", b"minf", b"stbl")
_MOST_BOXES = 200


def plain_codec_tags(file: BinaryIO) -> dict[int, int]:
    """By position, the bytes that turn each `dav1` into `av01`: plain AV1, with metadata on top."""
    amendments: dict[int, int] = {}
    position = 0
    for _ in range(_MOST_BOXES):
        if position >= 2**62 or file.seek(position) < 0 or len(head := file.read(24)) < 24:
            break
        size, kind, large_size = struct.unpack_from(">I4sQ", head)
        if tag := _DOLBY_VISION_AV1.match(head, 4):
            amendments.update(enumerate(b"av01", position + tag.start(1)))
        if kind == b"moof" or not size:  # the tracks are described before any fragment
            break
        if kind in _CONTAINERS:
            position += 16 if size == 1 else 8
        else:
            position += large_size if size == 1 else size
    return amendments
