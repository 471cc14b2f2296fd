"""Finding, merging and parting duplicate tags."""

import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.cache import replica
from app.cache.corpus import CorpusCache
from app.corpus.view import View
from app.fusion.methods import METHODS
from app.index.matches import Recognised, VisualMatches
from app.records import SuggestionRequest
from app.service import models, suggestions
from tests.calls import names, publish, quiet, suggest
from tests.servers import ADMIN, API_KEY

MERGES = "/admin/tags/merges"


def try_merge(api, tags, into):
    return api.post(MERGES, json={"tags": tags, "into": into}, headers=ADMIN)


def merge(api, tags, into):
    return try_merge(api, tags, into).raise_for_status().json()["merges"]


def undo(api, tag):
    return api.delete(MERGES, params={"tag": tag}, headers=ADMIN)


def groups(api, **query):
    found = api.get("/admin/tags/duplicates", params=query, headers=ADMIN).json()["groups"]
    return [[one["tag"] for one in group] for group in found]


def completed(api, user_id, prefix):
    return names(api.get("/tags", params={"user_id": user_id, "prefix": prefix}).json())


def profile(api, user_id):
    return api.get(f"/users/{user_id}/profile").json()


def top_tags(api, user_id):
    return {one["tag"]: one["videos"] for one in profile(api, user_id)["top_tags"]}


def cyclists(api):
    for number, tags in enumerate([["bike"], ["bike"], ["bike", "Bikes"], ["bicycle", "helmet"], ["Bikes"]]):
        publish(api, f"v{number}", f"u{min(number, 3)}", tags)


def test_merge_counts_tags_as_one_until_it_is_undone_and_rewrites_no_video(either_site):
    with TestClient(create_app(either_site), headers={"Authorization": f"Bearer {API_KEY}"}) as api:
        cyclists(api)
        stored, before = api.get("/videos").json(), suggest(api, "u3")["tags"]
        assert groups(api) == [["bike", "Bikes", "bicycle"]]
        merge(api, ["bike", "BIKES", "bicycle"], "Bike")
        assert (top_tags(api, "u2"), top_tags(api, "u3")) == ({"Bike": 1}, {"Bike": 2, "helmet": 1})
        assert api.get("/tags?user_id=new&prefix=bicy").json()["tags"] == [
            {"tag": "Bike", "videos": 5, "own": False}
        ]
        assert (api.get("/videos").json(), groups(api)) == (stored, [])

        reply = suggest(api, "u0")
        assert names(reply)[0] == "Bike"
        publish(api, "new", "u0", ["bicycle"], suggestion_id=reply["id"])
        assert profile(api, "u0")["acceptance_rate"] == 1 / len(reply["tags"])
        api.delete("/videos/new")

        assert [undo(api, tag).status_code for tag in ("Bikes", "bicycle", "bicycle")] == [200, 200, 404]
        assert suggest(api, "u3")["tags"] == before


def test_duplicates_are_forms_and_synonyms_in_the_sites_language(api):
    publish(api, "a", "u", ["Wood working", "woodworking", "python 2", "python 3", "c", "c++", "dog", "cat"])
    publish(api, "b", "u", ["woodworking", "Datenbank", "Datenbanken", "Xylobrass", "Brass instruments"])
    publish(api, "c", "u", ["dogs"], "private")
    assert groups(api, language="en") == [["woodworking", "Wood working"]]
    assert {"Datenbank", "Datenbanken"} in map(set, groups(api, language="de"))
    table = "term,synonyms\nBrass instruments,Xylobrass\n"
    api.put("/admin/vocabulary/file?name=a.csv", content=table, headers=ADMIN).raise_for_status()
    assert {"Xylobrass", "Brass instruments"} in map(set, groups(api, language="en"))


def test_every_method_and_training_follow_a_merge(api, site):
    cyclists(api)
    merge(api, ["bike", "bikes", "bicycle"], "Velo")
    for method in METHODS:
        offered = names(suggest(api, "u3", title="My bicycle", method=method))
        assert not {"bike", "bikes", "bicycle"} & set(map(str.lower, offered)), method
    assert names(suggest(api, "new", title="My bicycle"))[0] == "Velo"
    assert "Velo" not in names(suggest(api, "u3", title="My bicycle", tags=["Bikes"]))

    learned = Recognised(tag="bicycle", chance=0.9, passed=True, error=0.1, modality="sound", keyframe=None)
    request = SuggestionRequest(user_id="new", method="classifiers")
    ranked = suggestions.rank(CorpusCache(site), request, VisualMatches(recognised=[learned]))
    assert [one.tag for one in ranked] == ["Velo"]
    assert {tag for one in models.load_dataset(site, quiet).uploads for tag in one.truth} == {
        "velo",
        "helmet",
    }


def test_pinned_dismissed_and_blocked_tags_follow_a_merge(api):
    cyclists(api)
    api.put("/users/u0/dismissed/bikes")
    api.put("/users/fan/pinned/Bicycle")
    merge(api, ["bikes", "bicycle"], "bike")
    assert "bike" not in names(suggest(api, "u0"))
    assert (names(suggest(api, "fan"))[0], profile(api, "fan")["pinned"]) == ("bike", ["bike"])
    assert api.get("/users/fan/export").json()["pinned"] == ["Bicycle"]

    api.put("/users/fan/dismissed/bike")
    assert (profile(api, "fan")["pinned"], profile(api, "fan")["dismissed"]) == ([], ["bike"])
    publish(api, "again", "u0", ["bicycle"])
    assert "bike" in names(suggest(api, "u0"))
    api.put("/admin/lists/blocklist", json={"tags": ["Bicycle"]}, headers=ADMIN)
    assert "bike" not in names(suggest(api, "u0"))
    undo(api, "bicycle")
    assert "bike" in names(suggest(api, "u0"))


def test_chains_are_followed_and_senseless_merges_refused(api):
    publish(api, "v", "u", ["a"], "private")
    merge(api, ["a"], "b")
    assert merge(api, ["b"], "C")[1] == {"tag": "a", "into": "b", "preferred": "C"}
    assert top_tags(api, "u") == {"C": 1}
    api.put("/admin/lists/blocklist", json={"tags": ["spoiler"]}, headers=ADMIN)
    refused = [(["c"], "a"), (["b"], "a"), (["x"], "spoiler"), (["X"], "x"), (["x"], "#"), ([], "x")]
    assert [try_merge(api, *one).status_code for one in refused] == [409, 409, 409, 422, 422, 422]
    undo(api, "b")
    assert top_tags(api, "u") == {"b": 1}
    assert len(merge(api, ["a"], "d")) == 1
    assert top_tags(api, "u") == {"d": 1}


@pytest.mark.parametrize("visibility", ["private", None])
def test_merge_lends_nothing_of_a_hidden_video(api, visibility):
    cyclists(api)
    publish(api, "hidden", "owner", ["zebra plan", "first draft", "launch date"], visibility)
    merge(api, ["zebra plan"], "bike")
    merge(api, ["first draft"], "draft")
    assert (completed(api, "owner", "zeb"), completed(api, "owner", "pla")) == (["bike"], ["bike"])
    assert [completed(api, "u0", prefix) for prefix in ("zeb", "pla", "dra", "first draft")] == [[]] * 4
    for method in METHODS:
        offered = names(suggest(api, "u0", tags=["bike"], method=method))
        assert not {"zebra plan", "draft", "launch date"} & set(offered), method


def test_start_from_an_older_snapshot_follows_later_merges(api, site, monkeypatch):
    cyclists(api)
    merge(api, ["bikes"], "bike")
    monkeypatch.setattr(replica, "SNAPSHOT_VIDEOS", 1)
    CorpusCache(site).latest()
    undo(api, "bikes")
    merge(api, ["bicycle"], "bike")
    monkeypatch.setattr("app.cache.corpus.load_corpus", None)
    view = View(CorpusCache(site).latest().corpus, "")
    assert view.usage(view.lexicon.ids(["bike", "bikes"]))[0].tolist() == [4, 2]


def test_autocomplete_finds_later_words_after_the_starts(api):
    own = [
        "Lineare Algebra",
        "Algebra II",
        "l'algèbre",
        "Subalgebra",
        "線形代数",
        "Einführung in die Algebra-Übungen",
    ]
    publish(api, "a", "u", own, "private")
    publish(api, "b", "u", own[:1], "private")
    found = completed(api, "u", "Algebr")
    assert (found[:2], set(found[2:])) == (["Algebra II", "Lineare Algebra"], {own[2], own[5]})
    assert (completed(api, "u", "代数"), completed(api, "u", "die algebra-ubungen")) == ([own[4]], [own[5]])
    assert completed(api, "u", "die algebra-ubungsblatt") == completed(api, "other", "Algebra") == []
    terms = ["Lineare Algebra", "Algebraische Geometrie"]
    api.put("/admin/lists/closed-vocabulary", json={"tags": terms}, headers=ADMIN)
    assert completed(api, "other", "algebra") == completed(api, "u", "algebra") == terms[::-1]
