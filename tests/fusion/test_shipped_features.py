"""A feature that is no longer produced would count as 0, and quietly spoil the ranking."""

from dataclasses import replace

from app.fusion.candidates import candidates
from app.fusion.features import features, with_weighted_sum
from app.fusion.trees import shipped
from app.index.matches import Recognised, TagMatch
from app.signals.registry import DEFAULT_WEIGHTS
from tests.corpora import corpus_of, matches_of, query_of


def test_every_feature_of_the_shipped_trees_is_produced():
    text = {"title": "Rye bread part 3", "description": "Baking rye bread with Anna Smith. #baking"}
    uploads = [
        (user, "bread,rye bread,baking,oven,part 3", text) for user in ("me", "me", "a", "b", "c", "d")
    ]
    seen = replace(
        matches_of([{"v2": 0.1, "v3": 0.2, "v4": 0.3}], [{"v0": 0.1}]),
        terms=[TagMatch("bread", 0.9, 0)],
        site_tags=[TagMatch("baking", 0.8, 0)],
        recognised=[Recognised("bread", 0.8, 0.1, True, "pictures", 0)],
    )
    form = text | {"title": "Rye bread part 4", "tags": ["oven"]}
    query = query_of(corpus_of(*uploads, follows={"me": ["a"]}), "me", seen, **form)
    found = candidates(query)
    produced = with_weighted_sum(features(query, found), found.scores, DEFAULT_WEIGHTS)
    assert set(shipped().names) - set(produced) == set()
