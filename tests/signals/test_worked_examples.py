"""Each of the thesis's algorithms, on an example worked out from its formulas."""

import numpy as np
from pytest import approx

from app.fusion.methods import METHODS
from app.fusion.model import Model, Uploader
from app.fusion.thesis import Mix, Rule, by_rule, mixed
from app.signals.neighbours import personal_transfer_with
from tests.corpora import corpus_of, matches_of, query_of, scores

SITE = corpus_of(
    ("me", "snow,board", {"concept": "winter"}),
    ("me", "games,snow", {"concept": "winter"}),
    ("skier", "snow,ski", {"concept": "winter"}),
    ("skier", "ski,games", {"concept": "sport"}),
    ("keeper", "cat", {"concept": "pets"}),
    follows={"me": ["skier", "keeper"], "fan": ["keeper"]},
)


def ranked(method, user="me", visual=None, corpus=SITE):
    return scores(METHODS[method](query_of(corpus, user, visual), Model()))


def test_global_counts_videos():
    assert ranked("global") == approx(
        {"snow": 3 / 5, "games": 2 / 5, "ski": 2 / 5, "board": 1 / 5, "cat": 1 / 5}
    )


def test_history_ties_go_to_the_newest_upload_then_to_position():
    assert list(ranked("history").items()) == [("snow", 1), ("games", 0.5), ("board", 0.5)]
    assert list(ranked("history", corpus=corpus_of(("me", "c"), ("me", "b,a")))) == ["b", "a", "c"]


def test_cooccurrence_weighs_pairs_by_the_history():
    # With snow used twice, board and games once, the videos weigh 3, 3, 2, 1, 0; |V|·|H| is 10.
    assert ranked("cooccurrence") == approx({"snow": 0.8, "games": 0.4, "board": 0.3, "ski": 0.3})


def test_channel_counts_videos_not_authors():
    assert ranked("channel") == approx({"ski": 2 / 3, "snow": 1 / 3, "games": 1 / 3, "cat": 1 / 3})


def test_neighbours_vote_with_reversed_ranks():
    seen = matches_of([{"v2": 0.1, "v4": 0.2, "v3": 0.3}, {"v4": 0.1, "v3": 0.2, "v2": 0.3}])
    # v2 has 3 + 1 votes, v4 2 + 3, v3 1 + 2, of 2 × 6.
    assert ranked("neighbours", visual=seen) == approx(
        {"ski": 7 / 12, "cat": 5 / 12, "snow": 4 / 12, "games": 3 / 12}
    )


def test_concept_is_won_keyframe_by_keyframe():
    winter = {"v4": 0.1, "v2": 0.2, "v0": 0.3, "v3": 0.4}  # pets 4, winter 3 + 2, sport 1
    seen = matches_of([winter, {"v4": 0.1}, winter])
    assert ranked("concept", visual=seen) == approx({"snow": 1, "board": 1 / 3, "games": 1 / 3, "ski": 1 / 3})


def test_without_concepts_videos_cluster_by_their_leading_tag():
    corpus = corpus_of(("a", "cat,tabby"), ("b", "kitten,cat"), ("c", "dog"))
    seen = matches_of([{"v0": 0.1, "v2": 0.2}])
    assert ranked("concept", visual=seen, corpus=corpus) == approx({"cat": 1, "tabby": 0.5, "kitten": 0.5})


def test_personalisation_is_the_historys_share_of_the_weight():
    # One own video and two neighbours at 0.5: weights 2 and 1. Ranks give v2 3, v0 2 × 2, v4 1.
    query = query_of(SITE, "me", matches_of([{"v2": 0.1, "v4": 0.3}], [{"v0": 0.2}]))
    assert scores(personal_transfer_with(query, 0.5)) == approx(
        {"snow": 7 / 8, "board": 4 / 8, "ski": 3 / 8, "cat": 1 / 8}
    )
    assert scores(personal_transfer_with(query, 1)) == approx({"snow": 1, "board": 1})
    assert scores(personal_transfer_with(query, 0)) == approx({"snow": 2 / 3, "ski": 2 / 3, "cat": 1 / 3})


def test_rule_falls_from_history_to_channels_to_neighbours():
    seen = matches_of([{"v3": 0.1}])
    assert ranked("rule", "me", seen) == ranked("history")
    assert ranked("rule", "fan", seen) == {"cat": 1}
    assert ranked("rule", "stranger", seen) == {"ski": 1, "games": 1}
    assert scores(by_rule(query_of(SITE, "me"), Rule(3, 2))) == ranked("channel")


def test_weighted_sum_by_rank_starts_at_one():
    corpus = corpus_of(("me", "a,b"), ("them", "b,c"), ("them", "b"), follows={"me": ["them"]})
    query, mix = query_of(corpus, "me"), Mix(0.6, 0, 0.4, 0)
    assert scores(mixed(query, mix, by_rank=True)) == approx({"b": 0.6 / 2 + 0.4, "a": 0.6, "c": 0.4 / 2})
    assert scores(mixed(query, mix, by_rank=False)) == approx({"b": 0.6 + 0.4, "a": 0.6, "c": 0.4 / 2})


def test_five_similar_users_vote_five_to_one():
    def uploader(tags_used, history):
        return Uploader(
            np.array([tags_used, np.nan, np.nan, 0, np.nan]), None, Mix(history, 1 - history, 0, 0, 0)
        )

    others = {f"u{n}": uploader(10 + n, history) for n, history in enumerate([1, 0, 0.5, 0, 1, 0.3], 1)}
    model = Model(uploaders=others | {"me": uploader(10, 0.9)})
    mix = model.mix_of_similar_users("me", np.array([10, np.nan, np.nan, 0, np.nan]))
    assert mix.history == approx((5 * 1 + 3 * 0.5 + 1 * 1) / 15)
