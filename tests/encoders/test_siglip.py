"""These tests download the real model, once."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from app.encoders.siglip import SiglipEncoder, SiglipText, prepare
from tests.clips import scene

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def encoder():
    return SiglipEncoder()


@pytest.fixture(scope="module")
def text():
    return SiglipText()


def test_the_space_is_named_by_the_published_checksum(encoder, text):
    assert (encoder.name, encoder.dimensions) == ("siglip:61292338", 768)
    assert prepare().space == encoder.space == text.space


def test_pictures_lie_nearest_to_their_descriptions_in_any_language(encoder, text):
    def white():
        return np.full((240, 320, 3), 255, np.uint8)

    pictures = encoder.encode(
        [
            cv2.circle(white(), (160, 120), 80, (255, 0, 0), -1),
            cv2.circle(white(), (160, 120), 80, (0, 0, 255), -1),
            cv2.fillPoly(white(), [np.array([[60, 200], [260, 200], [160, 30]])], (255, 0, 0)),
        ]
    )
    for texts in (
        ["A Red Circle", "A Blue Circle", "A Red Triangle"],
        ["un círculo rojo", "ein blauer Kreis", "красный треугольник"],
    ):
        assert encoder.distances(pictures, text.embed(texts)).argmin(axis=1).tolist() == [0, 1, 2]


def test_a_vector_depends_on_neither_batch_nor_thread(encoder):
    pictures = [scene(1), scene(None), scene(2, size=(1, 900)), scene(3)[::-1, :, ::-1]]
    together = encoder.encode(pictures)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(
            np.vstack(list(pool.map(encoder.encode, [[one] for one in pictures]))), together
        )
    assert together.dtype == np.float32
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)


def test_nothing_in_gives_nothing_out(encoder, text):
    assert encoder.encode([]).shape == text.embed([]).shape == (0, 768)
