"""WebM keeps transparency as a second video within each packet, which only libvpx decodes."""

import av
from av.stream import Stream

_LIBVPX = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
_NOT_KEYFRAME = {"libvpx": 0b1, "libvpx-vp9": 0b100}  # in a frame's first byte
_BLOCK_ID_BYTES = 8


def codec_for(stream: av.VideoStream) -> av.VideoCodecContext:
    """The stream's own decoder, unless that would leave its transparency out."""
    own = stream.codec_context
    stated = {name.lower(): value for name, value in stream.metadata.items()}
    if own.name not in _LIBVPX or stated.get("alpha_mode", "0") == "0":
        return own
    codec = av.CodecContext.create(_LIBVPX[own.name], "r")
    assert isinstance(codec, av.VideoCodecContext)
    codec.width, codec.height = own.width, own.height
    return codec


def stands_alone(codec: av.VideoCodecContext, keyframe: "av.Packet[Stream]") -> bool:
    """Whether a keyframe's transparency is a keyframe too. Encoders place the two kinds separately."""
    if codec.name not in _NOT_KEYFRAME or not keyframe.has_sidedata("matroska_block_additional"):
        return True
    alpha = bytes(keyframe.get_sidedata("matroska_block_additional"))[_BLOCK_ID_BYTES:]
    return not (alpha and alpha[0] & _NOT_KEYFRAME[codec.name])
