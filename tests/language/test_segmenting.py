import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.language.cleaning import clean_description, clean_title
from app.language.detection import detect
from app.language.forms import base_key
from app.language.segmenting import sentences


def shown(text, language):
    """Stretches between bars, and function words in brackets."""
    return " | ".join(
        " ".join(f"({word.text})" if word.is_function else word.text for word in words)
        for words in sentences(text, language)
    )


@pytest.mark.parametrize(
    "word",
    ["AC/DC", "R&B", ".NET", "C#", "C++", "Node.js", "covid-19", "3.5", "don't", "O'Brien", "U.S.", "10,000",
     "km/h", "Hawai'i", "rock'n'roll", "हिन्दी", "Cafe\u0301", "ＦＦ１４", "브이로그", "Disney+"],
)  # fmt: skip
def test_a_word_stays_whole(word):
    assert [[found.text for found in words] for words in sentences(f"see {word} live", "en")] == [
        ["see", word, "live"]
    ]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Minecraft's caves", "en", "Minecraft ('s) caves"),
        ("It's the world’s best home", "en", "(It's) (the) world (’s) best home"),
        ("Tailler l'olivier", "fr", "Tailler (l') olivier"),
        ("Ankara'da kar", "tr", "Ankara ('da) kar"),
        ("Ankara'da", None, "Ankara ('da)"),
        ("제주도에서 김치찌개를 iPhone으로", "en", "제주도 (에서) 김치찌개 (를) iPhone (으로)"),
        ("在家做麻婆豆腐的方法", "en", "在家 (做) 麻婆豆腐 (的) 方法"),
        ("キャンプで焚き火、BBQも", "en", "キャンプ (で) 焚き火 | BBQ (も)"),
        ("ต้มยำกุ้งที่บ้าน", None, "ต้มยำ กุ้ง (ที่) บ้าน"),
        ("Bees swarm. Hives fill\nHoney: jars (glass) - wax | end", "en",
         "Bees swarm | Hives fill | Honey | jars | glass | wax | end"),
        ("Dr. Jane Goodall vs. St. Louis", "en", "Dr Jane Goodall (vs) St Louis"),
        ('cats/dogs "Tom & Jerry"🎉party', "en", "cats | dogs | Tom (&) Jerry | party"),
        ("Plan B. Then rain", "en", "Plan B | (Then) rain"),
        ("Spiel am 1. Mai", "de", "Spiel (am) 1 Mai"),
        ("熱帯魚を買った", "ja", "熱帯魚 (を) 買った"),
        ("엄마의 강의", "ko", "엄마 (의) 강의"),
        ("Jobs in IT", "en", "Jobs (in) IT"),
        ("FIX IT NOW", "en", "FIX (IT) (NOW)"),
        ("Обзор of the гитары и струн", "ru", "Обзор (of) (the) гитары (и) струн"),
    ],
)  # fmt: skip
def test_words_and_stretches(text, language, expected):
    assert shown(text, language) == expected


def test_korean_as_macos_writes_it():
    words = sentences(unicodedata.normalize("NFD", "제주도에서"), "ko")[0]
    assert [word.base for word in words] == ["제주도", "에서"]


def test_a_hashtag_stands_alone_without_its_mark():
    found = sentences("Bread #sour_dough#rye #焚き火 #1", "en")
    assert [(word.text, word.is_hashtag) for (word,) in found] == [
        ("Bread", False), ("sour_dough", True), ("rye", True), ("焚き火", True), ("1", False),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("word", "language", "base"),
    [("гитару", "ru", "гитара"), ("Datenbanken", "de", "datenbank"), ("Bikes", "en", "bike")],
)
def test_a_word_has_its_base_form(word, language, base):
    assert sentences(word, language)[0][0].base == base


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text() | st.text("alsNA1 .'#+-/&_\n\0\ud83d\u0301\u200d\ufe0f😀𠮷猫のー・제주에\u1112กำ"))
def test_any_text_gives_words_in_order_at_their_offsets(text):
    end = 0
    for word in (word for words in sentences(text, "en") for word in words):
        assert end <= word.start < word.end
        assert text[word.start : word.end] == word.text
        end = word.end
    assert "\0" not in clean_title(text) + clean_description(text)
    assert len(detect(text) or "en") == 2
    assert base_key(text, "en") == base_key(f" {text} ", "en")
