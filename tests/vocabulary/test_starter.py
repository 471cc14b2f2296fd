import numpy as np
import pytest

from app.language.phrases import phrases
from app.vocabulary.starter import starter_terms, starter_topics
from app.vocabulary.topic_model import SHIPPED

LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr", "id", "ja", "ko", "zh"]


def mentioned(text, language):
    return {
        one.key for phrase in phrases(text, language, 3) for one in starter_terms().mentions(phrase, language)
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_term_has_a_label(language):
    terms = starter_terms()
    assert [key for key in terms.terms if not terms.label(key, language)] == []


def test_shipped_model_has_the_listed_topics():
    assert np.load(SHIPPED)["keys"].tolist() == list(starter_topics())


@pytest.mark.parametrize(
    ("text", "language", "key"),
    [
        ("two old guitars", "en", "guitar"),
        ("mit zwei Hunden", "de", "dog"),
        ("про нашу кошку", "ru", "cat"),
        ("ein Abend mit Minecraft", "de", "minecraft"),
        ("new brake pads", "en", "car repair"),
    ],
)
def test_term_is_mentioned_by_any_form_of_a_label_or_cue(text, language, key):
    assert key in mentioned(text, language)


def test_word_of_another_language_is_not_read_as_english():
    assert "hat" in mentioned("a hat", "en")
    assert "hat" not in mentioned("er hat", "de")
    assert "boot" not in mentioned("unser Boot", "de")
