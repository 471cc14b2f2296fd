import numpy as np
import pytest

from app.encoders.base import Space
from app.encoders.visual_words import (
    MIN_PICTURES,
    VisualWordsEncoder,
    codebook_from_bytes,
    codebook_to_bytes,
    learn_codebook,
)
from app.errors import InvalidInput
from tests.clips import scene

PICTURES = [scene(seed) for seed in range(MIN_PICTURES)]


@pytest.fixture(scope="module")
def codebook():
    return learn_codebook(PICTURES, words=200)


def test_distance_is_chi_square():
    query, others = np.sqrt([[0.5, 0.5, 0]]), np.sqrt([[0.5, 0.5, 0], [1, 0, 0], [0, 0, 1]])
    # ½ (0.25 / 1.5 + 0.25 / 0.5) = ⅓
    assert Space("visual-words:0", 3).distances(query, others)[0] == pytest.approx([0, 1 / 3, 1], abs=1e-6)


def test_a_later_frame_lies_nearest_to_its_own_scene(codebook):
    encoder = VisualWordsEncoder(codebook)
    later = encoder.encode([scene(seed, seconds=3, size=(640, 480)) for seed in range(5)])
    assert encoder.distances(later, encoder.encode(PICTURES[:8])).argmin(axis=1).tolist() == [0, 1, 2, 3, 4]


def test_blank_and_tiny_pictures_get_unit_vectors(codebook):
    vectors = VisualWordsEncoder(codebook).encode([scene(None), scene(1, size=(1, 1))])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)


def test_the_codebook_names_the_space(codebook):
    again = codebook_from_bytes(codebook_to_bytes(learn_codebook(PICTURES, words=200)))
    assert VisualWordsEncoder(again).space == VisualWordsEncoder(codebook).space
    assert VisualWordsEncoder(codebook[::-1]).space != VisualWordsEncoder(codebook).space


@pytest.mark.parametrize("pictures", [PICTURES[1:], [scene(None)] * MIN_PICTURES])
def test_too_few_or_too_plain_pictures_give_no_codebook(pictures):
    with pytest.raises(InvalidInput, match="Add more videos"):
        learn_codebook(pictures)
