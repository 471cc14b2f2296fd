"""The default method with the shipped model."""

from dataclasses import replace

import pytest

from app.corpus.corpus import Corpus
from app.corpus.video import Video
from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.fusion.ranker import ranker, starter_floor
from app.index.matches import TagMatch
from tests.corpora import corpus_of, matches_of, query_of, scores

TERMS = [
    TagMatch(tag, 0.9 - 0.1 * at, 0)
    for at, tag in enumerate(["surfing", "beach", "waves", "ocean", "sunset"])
]


def ranked(corpus, user="me", visual=None, **form):
    return scores(ranker(query_of(corpus, user, visual, **form), Model()))


def top(found, count):
    return list(found)[:count]


def test_next_episode_beats_the_last_one():
    parts = [("me", f"minecraft,minecraft part {n}", {"title": f"Minecraft part {n}"}) for n in (1, 2, 3)]
    found = ranked(corpus_of(*parts), title="Minecraft part 4")
    assert set(top(found, 2)) == {"minecraft", "minecraft part 4"}


def test_history_of_the_named_channel_counts_most():
    uploads = [("me", "bread", {"channel": "kitchen"})] * 3 + [("me", "engines", {"channel": "garage"})] * 5
    assert top(ranked(corpus_of(*uploads), channel="kitchen"), 1) == ["bread"]
    assert top(ranked(corpus_of(*uploads)), 1) == ["engines"]


def test_followed_channels_count_although_the_shipped_model_never_saw_any():
    uploads = [("band", "doom metal")] * 4 + [(f"u{n}", f"tag{n % 10}") for n in range(30)]
    assert top(ranked(corpus_of(*uploads, follows={"me": ["band"]})), 1) == ["doom metal"]


def test_chosen_tags_reorder_the_rest_and_are_not_offered_again():
    corpus = corpus_of(*[(f"u{n}", "guitar,chords" if n % 2 else "bread,yeast") for n in range(12)])
    assert top(ranked(corpus, tags=["Guitar"]), 1) == ["chords"]
    assert top(ranked(corpus, tags=["bread"]), 1) == ["yeast"]
    assert "bread" not in ranked(corpus, tags=["#Bread"])


def test_another_channels_catchphrase_is_not_offered_to_strangers():
    uploads = [
        (owner, f"chess,{owner} army", {"title": "chess openings"})
        for owner in ("rook", "pawn")
        for _ in "abc"
    ]
    found = ranked(corpus_of(*uploads), title="chess openings")
    assert "chess" in found
    assert not [tag for tag in found if "army" in tag]
    assert "rook army" in ranked(corpus_of(*uploads), title="chess with the rook army")


def test_one_account_cannot_push_a_tag_by_uploading_it_a_thousand_times():
    honest = [(f"u{n}", "bread,baking", {"title": "bread at home"}) for n in range(6)]
    flood = [("flooder", "cheap followers,casino", {"title": "bread at home"})] * 1_000
    found = ranked(corpus_of(*honest, *flood), title="bread at home")
    assert "cheap followers" not in found
    assert found.get("casino", 0) < found["baking"] / 2


@pytest.mark.parametrize("tag", ["taylor swift", "idiot", "pig"])
def test_pictures_alone_put_no_name_or_insult_on_a_stranger(tag):
    corpus = corpus_of(*[(f"u{n}", f"{tag},concert") for n in range(5)])
    seen = replace(matches_of([{f"v{n}": 0.05 for n in range(5)}]), site_tags=[TagMatch(tag, 0.9, 0)])
    assert list(ranked(corpus, visual=seen)) == ["concert"]
    assert tag in ranked(corpus, "u0", seen)
    assert tag in ranked(corpus, visual=seen, title=f"{tag} live")


@pytest.mark.parametrize("videos", [0, 10])
def test_starter_vocabulary_leads_on_a_young_site(videos):
    corpus = corpus_of(*[(f"u{n % 5}", f"music,vlog,topic{n}") for n in range(videos)])
    seen = replace(matches_of([{f"v{n}": 0.4 + n / 100 for n in range(videos)}]), terms=TERMS)
    assert top(ranked(corpus, visual=seen), 5) == [term.tag for term in TERMS]


def test_starter_vocabulary_gives_way_to_the_site_and_to_the_uploaders_own_tags():
    def say(*uploads):
        return starter_floor(query_of(corpus_of(*uploads), "me"))

    assert say() > say(*[("other", "a")] * 100) > say(*[("other", "a")] * 1_000)
    assert say(*[("me", "beach")] * 5) < say() / 2


def test_archive_from_years_ago_ranks_like_a_live_site():
    def site(start):
        return Corpus(
            Video(f"v{n}", f"u{n % 4}", start + n * 86_400, ["vlog", f"t{n // 5}"]) for n in range(20)
        )

    assert ranked(site(1e9), "u1") == ranked(site(1.8e9), "u1")


def test_reasons_name_the_evidence():
    query = query_of(corpus_of(*[("me", "bread" if n < 7 else "cake") for n in range(10)]), "me", title="Rye")
    reasons = {
        tag: [r.text for r in why] for tag, _, why, _ in shown(query, ranker(query, Model()), Policy())
    }
    assert reasons["Rye"] == ["in the title"]
    assert len(reasons["bread"]) == 1
    assert reasons["bread"][0].startswith("you used it on 7 of your")


def test_tag_without_words_is_held_to_the_rules_on_strangers():
    corpus = corpus_of(*[("rook", "chess,🖕", {"title": "chess openings"})] * 3, ("pawn", "chess"))
    assert "🖕" not in ranked(corpus, title="chess openings")
    assert "🖕" in ranked(corpus, "rook", title="chess openings")
