import numpy as np
import pytest
from PIL import Image, ImageCms

from app.media.decoder import Decoder
from tests.clips import scene


@pytest.mark.parametrize("extension", ["png", "jpg", "webp"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, -1)])
def test_picture_with_a_colour_profile_is_read_upright(tmp_path, extension, orientation, turns):
    path, exif = tmp_path / f"screenshot.{extension}", Image.Exif()
    exif[0x0112] = orientation
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(scene(1, size=(240, 160))).save(path, icc_profile=profile, exif=exif)
    with Decoder() as decoder:
        (keyframe,) = decoder.keyframes([path])
    expected = np.rot90(scene(1, size=(240, 160)), turns)
    assert (
        np.abs(keyframe.picture().astype(int) - expected).mean() < 20
    )  # two rounds of JPEG; a wrong turn gives over 50
