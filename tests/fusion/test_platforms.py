"""Each platform's rules for tags, and the closed vocabulary."""

import pytest

from app.fusion.platforms import ACCEPTS
from tests.calls import names, publish, suggest
from tests.servers import ADMIN


@pytest.fixture
def platform():
    return None


@pytest.fixture
def settings(settings, platform):
    return settings.model_copy(update={"platform": platform})


def completions(api, prefix):
    return names(api.get("/tags", params={"user_id": "ann", "prefix": prefix}).json())


@pytest.mark.parametrize(
    ("tags", "accepted"),
    [
        (["ab"], True),
        (["a"], False),
        (["a" * 30], True),
        (["a" * 31], False),
        (["🎸" * 30], True),  # validator.js's isLength counts a surrogate pair once
        (["🎸"], False),
        (["❤\ufe0f"], False),
        (["t1", "t2", "t3", "t4", "t5"], True),
        (["t1", "t2", "t3", "t4", "t5", "t6"], False),
    ],
)
def test_peertube_takes_five_tags_of_2_to_30_characters(tags, accepted):
    assert ACCEPTS["peertube"](tags) == accepted


@pytest.mark.parametrize(
    ("tags", "accepted"),
    [
        (["a" * 492, "Foo-Baz"], True),  # 492 + a comma + 7
        (["a" * 493, "Foo-Baz"], False),
        (["a" * 490, "Foo Baz"], True),  # 490 + a comma + 7 + two quotes
        (["a" * 491, "Foo Baz"], False),
        (["a b c" + "a" * 489, "Foo"], True),  # one pair of quotes, however many spaces
        (["a b c" + "a" * 490, "Foo"], False),
        (["a<b"], False),
        (["a,b"], False),
    ],
)
def test_youtube_takes_500_characters_with_commas_and_quotes(tags, accepted):
    assert ACCEPTS["youtube"](tags) == accepted


@pytest.mark.parametrize(
    ("tag", "accepted"),
    [
        ("a" * 100, True),
        ("a" * 101, False),
        ("Straße 66", True),
        ("料理", True),
        ("c++", False),
        ("lo-fi", False),
    ],
)
def test_mediacms_takes_100_letters_digits_and_spaces(tag, accepted):
    assert ACCEPTS["mediacms"]([tag]) == accepted


@pytest.mark.parametrize("platform", ["peertube"])
def test_refused_tag_gives_way_to_the_next_and_chosen_tags_count(api):
    good = [f"tag {number}" for number in range(8)]
    publish(api, "v", "ann", ["x", "y" * 31, *good])
    offered = names(suggest(api, "ann"))
    assert len(offered) == 5 and set(offered) < set(good)
    assert len(names(suggest(api, "ann", tags=["own 1", "own 2", "own 3"]))) == 2
    assert names(suggest(api, "ann", tags=good[:5])) == []


@pytest.mark.parametrize("platform", ["youtube"])
def test_every_suggestion_can_be_taken_on_top_of_the_chosen_tags(api):
    publish(api, "v", "ann", [f"series {number}" for number in range(9)])
    # Each costs a comma, 8 characters and two quotes: 467 + 3 × 11 = 500.
    assert len(names(suggest(api, "ann", tags=["a" * 467]))) == 3
    assert len(names(suggest(api, "ann", tags=["a" * 468]))) == 2


@pytest.mark.parametrize("platform", ["mediacms"])
def test_pinned_tag_obeys_the_platform_and_stored_tags_need_not(api):
    publish(api, "v", "ann", ["c++", "python"])
    api.put("/users/ann/pinned/lo-fi").raise_for_status()
    assert names(suggest(api, "ann")) == ["python"]
    assert api.get("/videos/v").json()["tags"] == ["c++", "python"]


@pytest.mark.parametrize("platform", ["mediacms"])
def test_autocomplete_offers_only_what_the_platform_takes(api):
    publish(api, "v", "ann", ["c++", "cooking"])
    assert completions(api, "c") == ["cooking"]


def close_vocabulary(api, terms):
    api.put("/admin/lists/closed-vocabulary", json={"tags": terms}, headers=ADMIN).raise_for_status()


def test_closed_vocabulary_allows_only_its_terms_in_its_spelling(api):
    publish(api, "v", "ann", ["marine biology", "my vlog"])
    api.put("/users/ann/pinned/me").raise_for_status()
    close_vocabulary(api, ["Marine Biology", "Mathematics"])
    assert names(suggest(api, "ann")) == ["Marine Biology"]
    assert completions(api, "m") == ["Marine Biology", "Mathematics"]

    close_vocabulary(api, [])
    assert {"me", "my vlog"} < set(names(suggest(api, "ann")))


@pytest.mark.parametrize(
    ("term", "title"),
    [
        ("Mathematics", "An introduction to mathematics"),
        ("History of Science", "Lecture 3: the history of science in Europe"),
    ],
)
def test_closed_vocabulary_term_in_the_title_is_offered_before_anyone_has_used_it(api, term, title):
    close_vocabulary(api, [term, "Chemistry"])
    assert names(suggest(api, "ann", title=title)) == [term]
