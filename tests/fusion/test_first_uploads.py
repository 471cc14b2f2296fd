"""The lists that a newcomer is shown, with the shipped tagger, topics and ranker."""

from dataclasses import replace

import pytest

from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.fusion.ranker import ranker
from app.index.matches import TagMatch, VisualMatches
from app.signals.query import TextSetup
from tests.corpora import corpus_of, query_of

EMPTY = corpus_of()
LECTURE = VisualMatches(
    [3.0], [[]], [[]], [TagMatch(tag, 0.9, 0) for tag in ("math", "whiteboard", "classroom")]
)


def suggested(corpus=EMPTY, user="new", **form):
    query = query_of(corpus, user, **form)
    return shown(query, ranker(query, Model()), Policy())


def tags(*args, **form):
    return [entry.tag for entry in suggested(*args, **form)]


@pytest.mark.parametrize(
    ("title", "subject", "topic"),
    [
        ("Our hamster found a new tunnel", "hamster", "pets"),
        ("I finally replaced the carburetor", "carburetor", "car repair"),
        ("Heute backen wir einen Apfelkuchen", "Apfelkuchen", "Backen"),
        ("Une semaine de randonnée dans l'Aubrac", "Aubrac", "plein air"),
        ("Trabzon'da iki gün", "Trabzon", "seyahat"),
        ("Вчера мы посадили картошку", "картошка", "огород"),
        ("周末和奶奶一起包饺子", "饺子", "烹饪"),
        ("강아지와 한강에서 산책했어요", "강아지", "반려동물"),
    ],
)
def test_title_gives_its_subject_and_a_topic_in_its_own_language(title, subject, topic):
    found = tags(title=title)
    assert subject in found[:3]
    assert topic in found
    assert title not in found


def test_noun_is_found_where_one_token_holds_its_end_and_its_particle():
    assert tags(title="주말에 된장찌개를 끓였어요")[0] == "된장찌개"


def test_number_stays_in_a_name_but_numbers_no_tag():
    assert "Windows 11" in tags(title="Installing Windows 11 on a laptop")
    assert not any("4" in tag for tag in tags(title="Audition excerpt, take 4"))


def test_compounds_beside_one_word_of_grammar_tell_the_language():
    assert "Astronomie" in tags(title="Mondfinsternis im Zeitraffer")


def test_list_has_no_grammar_words_and_no_tag_beside_its_part():
    found = [tag.lower() for tag in tags(title="This is how my brother makes a lemon tart at home")]
    assert not {"this", "is", "how", "my", "makes", "a", "at"} & {
        word for tag in found for word in tag.split()
    }
    assert sum(bool({"lemon", "tart"} & set(tag.split())) for tag in found) == 1 or {"lemon", "tart"} <= set(
        found
    )


@pytest.mark.parametrize("title", ["DSC_0042.MP4", "videoplayback", "Untitled project", ""])
def test_title_that_says_nothing_gives_nothing(title):
    popular = corpus_of(*[(f"u{n}", "comedy,politics", {"title": "A sketch"}) for n in range(20)])
    assert tags(title=title) == tags(popular, title=title) == []


def test_spelling_is_the_uploaders_own():
    assert "Ｚｅｔｔｌｒ" in tags(title="Taking notes with Ｚｅｔｔｌｒ")


@pytest.mark.parametrize("chosen", ["kayaks", "Sea kayak", "KAYAK"])
def test_nothing_is_like_a_chosen_tag(chosen):
    assert "kayak" in tags(title="Building a kayak")
    assert not any("kayak" in tag.split() for tag in tags(title="Building a kayak", tags=[chosen]))


def test_uploader_who_tags_with_variants_keeps_them():
    corpus = corpus_of(*[("me", "kayak,kayaks,sea kayak", {"title": "Kayak trip"})] * 3)
    assert {"kayak", "kayaks", "sea kayak"} <= set(tags(corpus, "me", title="Kayak trip"))


def test_another_persons_tag_needs_more_than_a_shared_word():
    football = [
        (f"u{n}", "premier league,football", {"title": f"Premier League goals {n}"}) for n in range(8)
    ]
    corpus = corpus_of(*football, *[(f"o{n}", f"other {n}", {"title": f"Other {n}"}) for n in range(60)])
    assert not {"premier league", "football"} & set(tags(corpus, title="Mon premier tricot en laine"))
    assert "football" in tags(corpus, title="Premier League goals of the week")


@pytest.mark.parametrize(
    ("form", "history", "site", "expected"),
    [
        ({"language": "fr", "title": "Das ist die dritte Vorlesung"}, "", "es", "mathématiques"),
        ({"title": "Das ist die dritte Vorlesung"}, "Una giornata con i miei nonni", "es", "Mathematik"),
        ({}, "Una giornata con i miei nonni", "es", "matematica"),
        ({}, "", "es", "matemáticas"),
    ],
)
def test_language_is_the_fields_else_the_texts_else_the_historys_else_the_sites(
    form, history, site, expected
):
    corpus = corpus_of(("me", "nonni", {"title": history})) if history else EMPTY
    text = query_of(EMPTY, "me").text._replace(language=site)
    found = tags(corpus, "me", visual=LECTURE, text=text, **form)
    assert expected in found
    assert not {"math", "classroom"} & set(found)


def test_reasons_are_in_the_uploaders_language():
    found = {entry.tag: entry.reasons for entry in suggested(title="Vorlesung über Matrizen", visual=LECTURE)}
    assert found["Matrizen"][0].text == "im Titel"
    assert found["Klassenzimmer"][0].text == "im Bild, zu sehen bei 0:03"


def test_pictures_do_not_push_out_the_titles_subject():
    seen = replace(LECTURE, terms=[TagMatch(tag, 0.95, 0) for tag in ("kitchen", "table", "window", "chair")])
    assert tags(title="Tuning a hurdy-gurdy", visual=seen)[0] == "hurdy-gurdy"


def test_without_the_tagger_the_list_is_still_clean():
    found = tags(title="Our hamster found a new tunnel", text=TextSetup())
    assert {"hamster", "pets"} <= set(found)
    assert not {"our", "found", "a", "new"} & {word for tag in found for word in tag.lower().split()}


def test_captions_give_the_same_tags_as_their_plain_text():
    plain = "Today we sharpen a plane iron on a whetstone."
    vtt = (
        "WEBVTT\nKind: captions\n\n00:00.000 --> 00:02.000\n[Music]\n\n00:02.000 --> 00:04.000\n"
        "Today we sharpen a <c>plane</c>\n\n00:04.000 --> 00:06.000\n"
        "Today we sharpen a plane\niron on a whetstone.\n"
    )
    assert tags(captions=vtt) == tags(captions=plain) != []


def test_pictures_add_to_a_title_only_what_fits_it_or_is_very_clear():
    terms = [("snow", 0.9), ("forklift", 0.7), ("drums", 0.6), ("saxophone", 0.6), ("piano", 0.55)]
    seen = replace(LECTURE, terms=[TagMatch(tag, strength, 0) for tag, strength in terms])
    names = {tag for tag, _ in terms}
    assert names & set(tags(title="Our jazz band in concert", visual=seen)) == {"snow", "drums"}
    assert set(tags(visual=seen)) == names


def test_a_common_part_may_stand_beside_its_phrase_but_no_family_of_them():
    family = ["lemon cake", "cake", "lemon", "easy lemon cake", "lemon cake recipe"]
    corpus = corpus_of(*[(f"u{n}", ",".join(family), {"title": "Easy lemon cake recipe"}) for n in range(9)])
    found = set(tags(corpus, title="Easy lemon cake recipe")) & set(family)
    assert 2 <= len(found) <= 3
