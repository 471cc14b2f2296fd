import pytest

from app.language.tags import fold
from app.language.text import words
from app.signals.form_text import headline
from app.signals.patterns import patterns
from app.signals.text import description, title, title_phrases
from tests.corpora import corpus_of, query_of, scores

EMPTY = corpus_of()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ and C#, don't stop", ["c++", "and", "c#", "don't", "stop"]),
        ("हिन्दी समाचार", ["हिन्दी", "समाचार"]),
        ("東京タワー", ["東京", "タワ", "ワー"]),
        ("Cafe\u0301", ["café"]),
    ],
)
def test_words_keep_their_marks(text, expected):
    assert words(fold(text)) == expected


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("ラーメン屋", "美味しいラーメン屋さん"),
        ("ต้มยำ", "วิธีทำต้มยำกุ้ง"),
        ("火锅", "四川火锅做法"),
        ("new york", "#NewYork"),
    ],
)
def test_known_tag_is_found_without_spaces(tag, text):
    corpus = corpus_of(("other", tag))
    assert fold(tag) in title(query_of(corpus, "me", title=text)).tags


def test_phrase_scores_by_how_often_it_becomes_a_tag():
    corpus = corpus_of(*[(f"u{n}", "bread", {"title": "my bread"}) for n in range(8)])
    query = query_of(corpus, "me", title="oh my bread now")
    found, chance = scores(title(query)), title_phrases(query)["bread"].chance
    assert found["bread"] == pytest.approx((8 + 4 * chance) / (8 + 4))
    assert found.get("my", 0) < 0.01


def test_new_phrases_and_hashtags_need_no_earlier_use():
    query = query_of(
        EMPTY, "me", title="Slow Tide - Paper Boats (live)", description="See https://x.example/#a #indie"
    )
    assert {"slow tide", "paper boats"} <= set(title(query).tags)
    assert description(query).tags[0] == "indie"
    assert not any("example" in tag for tag in description(query).tags)


@pytest.mark.parametrize(
    ("filename", "expected"),
    [
        ("IMG_4032.MOV", ""),
        ("VID_20240101_120000.mp4", ""),
        ("GX010123.MP4", ""),
        ("Screen Recording 2024-05-01 at 10.22.31.mov", ""),
        ("clip.mp4", ""),
        ("my-video.mp4", ""),
        ("3f9a2c71d0.jpg", ""),
        ("C:\\fakepath\\sourdough_baking_final_1080p.mp4", "sourdough baking"),
        ("my-garden-tour.webm", "my garden tour"),
    ],
)
def test_file_name_counts_only_as_far_as_a_person_chose_it(filename, expected):
    assert headline(query_of(EMPTY, "me", filename=filename)) == expected


@pytest.mark.parametrize(
    ("old_title", "old_tag", "new_title", "expected"),
    [
        ("Minecraft part 3", "minecraft part 3", "Minecraft part 4", "minecraft part 4"),
        ("Caves | Episode 12", "ep12", "A big new castle | Episode 13", "ep13"),
        ("Easy pasta recipe", "how to cook pasta", "Easy fried rice recipe", "how to cook fried rice"),
        ("マイクラ 第3話", "マイクラ第3話", "マイクラ 第4話", "マイクラ第4話"),
    ],
)
def test_patterns_follow_the_title(old_title, old_tag, new_title, expected):
    corpus = corpus_of(("me", old_tag, {"title": old_title}))
    assert patterns(query_of(corpus, "me", title=new_title)).tags[0] == expected


def test_no_phrase_crosses_the_end_of_a_sentence():
    corpus = corpus_of(*[(f"u{n}", "bread chess") for n in range(3)])
    assert "bread chess" not in title(query_of(corpus, "me", title="We bake bread. Chess comes later")).tags


def test_whole_title_is_a_tag_only_for_who_has_made_it_one():
    corpus = corpus_of(("me", "day 1: the old mill", {"title": "Day 1: The old mill"}))
    for user, is_offered in (("me", True), ("other", False)):
        found = title(query_of(corpus, user, title="Day 2: The new barn")).tags
        assert ("day 2: the new barn" in found) is is_offered
