import pytest

from app.media.decoder import Decoder


@pytest.fixture(scope="session")
def decoder():
    with Decoder() as decoder:
        yield decoder


@pytest.fixture
def upload(tmp_path):
    """A path without an extension, as spooled uploads have."""
    return tmp_path / "upload"


@pytest.fixture
def keyframes(decoder):
    """The keyframes of some files, in time order."""
    return lambda *paths: sorted(decoder.keyframes(paths), key=lambda keyframe: keyframe.seconds or 0)
