import pytest

from app.fusion.overlaps import stray_pieces
from app.language.phrases import phrases
from app.tagger.analysis import Marked

TEXT = "mini sewing machine review for kids"


def kept(chances):
    found = {phrase.spelling: phrase for phrase in phrases(TEXT, "en", 4)}
    marks = {tag: Marked(found[tag], tag, 0, careful, True) for tag, careful in chances.items()}
    return set(marks) - stray_pieces(marks)


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({"mini sewing": 0.5, "sewing machine": 0.55, "kids": 0.1}, {"sewing machine", "kids"}),
        ({"sewing machine review": 0.2, "sewing machine": 0.9}, {"sewing machine"}),
        ({"machine": 0.9, "sewing machine": 0.8}, {"sewing machine"}),
        ({"machine": 0.9, "sewing machine": 0.4}, {"machine", "sewing machine"}),
        ({"review for": 0.9}, set()),
        ({}, set()),
    ],
)
def test_stray_pieces_give_way(chances, expected):
    assert kept(chances) == expected
