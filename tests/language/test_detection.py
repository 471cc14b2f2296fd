import pytest

from app.errors import InvalidInput
from app.language.codes import language_code
from app.language.detection import detect
from tests.language.titles import TITLES


@pytest.mark.parametrize(
    ("language", "title"), [(code, title) for code, titles in TITLES.items() for title in titles.split("|")]
)
def test_a_short_title_tells_its_language(language, title):
    assert detect(title) == language


@pytest.mark.parametrize(
    "text",
    ["", "2024", "🎉", "Minecraft", "Pizza", "Angela Merkel", "Taylor Swift", "IMG_4021.MOV", "#fyp", "東京"],
)
def test_a_name_or_an_international_word_tells_nothing(text):
    assert detect(text) is None


def test_an_expected_language_wins_a_close_call_only():
    assert [detect("Comida mexicana barata", [code]) for code in ("es", "pt")] == ["es", "pt"]
    assert detect("東京大学", ["ja"]) == "ja"
    assert detect("Unser Urlaub an der Ostsee", ["en", "nl"]) == "de"
    assert detect("Fixing a leaky kitchen tap", ["de", "sw"]) == "en"


@pytest.mark.parametrize(
    ("value", "code"),
    [("de", "de"), ("de-AT", "de"), ("pt_BR", "pt"), ("zh-Hans", "zh"), ("deu", "de"), ("ger", "de"),
     (" EN ", "en"), ("fr_FR.UTF-8", "fr"), ("iw", "he"), ("tl", "tl"), ("cmn", "zh"), ("nb-NO", "no")],
)  # fmt: skip
def test_a_language_tag_gives_its_code(value, code):
    assert language_code(value) == code


@pytest.mark.parametrize("value", ["", "German", "xx", "und", "12", "de,en", "x-mine"])
def test_anything_else_is_refused(value):
    with pytest.raises(InvalidInput, match="such as de or pt-BR"):
        language_code(value)
