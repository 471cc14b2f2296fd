"""Suggestions without media, and what a user can do to them."""

from urllib.parse import quote

import pytest

from app.fusion.methods import METHODS
from app.service import suggestions
from tests.calls import names, publish, suggest, token_for
from tests.servers import ADMIN


def test_confirmed_tag_shapes_the_very_next_suggestion(api):
    assert suggest(api, "u")["tags"] == []
    publish(api, "v", "u", ["#New  York", "new york", "wow", "2024"])
    reply = suggest(api, "u")
    assert sorted(names(reply)) == ["2024", "New York", "wow"]
    assert all(0 < entry["score"] < 1 and entry["reasons"] for entry in reply["tags"])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_served(api, method):
    publish(api, "v", "u", ["own"])
    publish(api, "w", "followed", ["own"])
    api.put("/users/u/subscriptions", json={"channels": ["followed"]}).raise_for_status()
    needs_pictures = method in ("classifiers", "concept", "neighbours", "personal-transfer")
    assert names(suggest(api, "u", method=method)) == ([] if needs_pictures else ["own"])


@pytest.mark.parametrize("method", ["oracle-concept", "nonsense"])
def test_unknown_method_is_refused_with_the_choices(api, method):
    reply = api.post("/suggest", data={"user_id": "u", "method": method})
    assert reply.status_code == 422
    assert "weighted-sum-personal" in reply.json()["detail"]


def test_patch_ranks_again_and_keeps_omitted_fields(api):
    path = f"/suggestions/{suggest(api, 'u', title='Rye bread')['id']}"
    assert "baking" in names(api.get(path).json())
    assert "baking" not in names(api.patch(path, json={"tags": ["baking"]}).json())
    assert "bread" in names(api.get(path).json())[0]
    found = names(api.patch(path, json={"title": "Kayak and baking"}).json())
    assert (found[0].lower(), "baking" in found) == ("kayak", False)


def test_limit_and_min_score_cut_the_list(api):
    for number in range(4):
        publish(api, f"v{number}", "u", ["always", f"once {number}"])
    best, second = suggest(api, "u", limit=2)["tags"]
    assert names(suggest(api, "u", min_score=(best["score"] + second["score"]) / 2)) == ["always"]


def test_dismissed_tag_stays_away_until_undone_or_used(api):
    publish(api, "v", "u", ["AC/DC"])
    browser, path = token_for(api, "u"), "/users/u/dismissed/ac%2Fdc"
    for bring_back in (lambda: api.delete(path, headers=browser), lambda: publish(api, "w", "u", ["AC/DC"])):
        api.put(path, headers=browser).raise_for_status()
        assert names(suggest(api, "u")) == []
        assert api.get("/users/u/profile").json()["dismissed"] == ["ac/dc"]
        bring_back()
        assert names(suggest(api, "u")) == ["AC/DC"]


def test_pinned_tag_leads_and_blocked_words_never_show(api):
    publish(api, "v", "u", ["Spoiler", "big spoiler ahead", "spoilers", "film"])
    api.put("/users/u/pinned/Studio").raise_for_status()
    api.put("/admin/lists/blocklist", json={"tags": ["SPOILER"]}, headers=ADMIN).raise_for_status()
    first, *others = names(suggest(api, "u"))
    assert (first, sorted(others)) == ("Studio", ["film", "spoilers"])
    assert names(api.get("/tags", params={"prefix": "spo", "user_id": "u"}).json()) == ["spoilers"]


def test_profile_holds_tags_weights_and_acceptance(api):
    publish(api, "v", "u", ["a", "b", "c", "d"])
    offered = suggest(api, "u")
    for _ in range(2):
        publish(api, "w", "u", ["a", "z"], suggestion_id=offered["id"])
    profile = api.get("/users/u/profile").json()
    assert profile["acceptance_rate"] == 1 / 4
    assert (profile["top_tags"][0]["tag"], profile["top_tags"][0]["videos"]) == ("a", 2)
    assert profile["recent_tags"][:2] == ["a", "z"]
    assert {"history", "channel", "cooccurrence"} <= profile["weights"].keys()


def test_autocomplete_puts_own_tags_first_and_forgives_case_and_accents(api):
    for number in range(3):
        publish(api, f"v{number}", f"other{number}", ["cafeteria"])
    publish(api, "own", "u", ["Café Noir"], "private")
    publish(api, "secret", "other0", ["cafe secret"], "private")
    publish(api, "unstated", "other0", ["cafe rare"], None)
    publish(api, "long", "other0", ["a rather long tag, number one", "a rather long tag, number two"])

    def complete(prefix, user="u"):
        return names(api.get("/tags", params={"prefix": prefix, "user_id": user}).json())

    assert complete("CAFE") == complete("#café") == ["Café Noir", "cafeteria"]
    assert complete("caf", "stranger") == ["cafeteria"]
    assert complete("a rather long tag, number t") == ["a rather long tag, number two"]


@pytest.mark.parametrize("video_id", ["a/b", "a/media", "50%2F", "🎬", "שלום", "a.b?c#d"])
def test_any_id_can_be_stored_read_and_deleted(api, video_id):
    path = f"/videos/{quote(video_id, safe='')}"
    assert publish(api, video_id, "u", ["x"])["status"] == "created"
    assert api.get(path).json()["id"] == video_id
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404


def test_without_a_worker_the_form_still_gets_tags(api):
    publish(api, "v", "u", ["own"])
    reply = suggest(api, "u", {"video": ("clip.mp4", b"never read")})
    assert (names(reply), reply["degraded"]) == (["own"], ["video"])


def test_deleted_user_is_in_no_reply(api):
    publish(api, "v", "gone", ["unique"])
    api.put("/users/fan/subscriptions", json={"channels": ["gone"]})
    stored = suggest(api, "fan")
    assert names(stored) == ["unique"]
    assert api.get("/users/gone/export").json()["videos"][0]["tags"] == ["unique"]

    assert api.delete("/users/gone").status_code == 204
    assert names(api.get(f"/suggestions/{stored['id']}").json()) == []
    assert names(api.get("/tags", params={"prefix": "u"}).json()) == []
    assert api.get("/users/gone/export").json()["videos"] == api.get("/videos").json()["videos"] == []


def test_tag_taken_before_a_file_was_chosen_counts_as_taken(api):
    publish(api, "v", "u", ["a", "b"])
    suggest(api, "u")
    publish(api, "w", "u", ["a", "typed"], suggestion_id=suggest(api, "u", tags=["a", "typed"])["id"])
    assert api.get("/users/u/profile").json()["acceptance_rate"] == 1 / 2


def test_two_patches_at_once_keep_each_others_fields(api, monkeypatch):
    path, rank = f"/suggestions/{suggest(api, 'u')['id']}", suggestions.rank

    def overtaken(*arguments):
        monkeypatch.setattr(suggestions, "rank", rank)
        api.patch(path, json={"title": "Rye"}).raise_for_status()
        return rank(*arguments)

    monkeypatch.setattr(suggestions, "rank", overtaken)
    api.patch(path, json={"description": "#baking"}).raise_for_status()
    assert {"Rye", "baking"} <= set(names(api.get(path).json()))


def test_editing_an_old_video_does_not_bring_a_dismissed_tag_back(api):
    publish(api, "v", "u", ["old"])
    api.put("/users/u/dismissed/old").raise_for_status()
    publish(api, "v", "u", ["old", "new"], title="A better title")
    assert names(suggest(api, "u")) == ["new"]


def test_blank_visibility_leaves_a_private_video_private(api):
    publish(api, "v", "u", ["secret"], "private")
    publish(api, "v", "u", ["secret"], " ")
    assert api.get("/videos/v").json()["visibility"] == "private"


def test_export_holds_no_tag_that_its_owner_has_since_hidden(api):
    publish(api, "v", "band", ["secret gig"])
    publish(api, "w", "band", ["tour"])
    api.put("/users/fan/subscriptions", json={"channels": ["band"]})
    offered = suggest(api, "fan")
    assert sorted(names(offered)) == ["secret gig", "tour"]
    publish(api, "own", "fan", ["mine"], suggestion_id=offered["id"])
    publish(api, "v", "band", ["secret gig"], "private")
    held = api.get("/users/fan/export").json()
    assert [record["shown"] for record in held["suggestions"] + held["feedback"]] == [["tour"], ["tour"]]


def test_no_tag_is_offered_that_is_too_long_to_confirm(api):
    assert names(suggest(api, "u", title="Tokyo", description="東" * 501, limit=100)) == ["Tokyo"]


def test_any_white_space_between_leading_hashes_is_dropped(api):
    publish(api, "v", "u", ["#\t#", "#\u00a0#cat", "#\n#cat", "cat"])
    assert api.get("/videos/v").json()["tags"] == ["cat"]


def test_empty_tag_cannot_be_pinned(api):
    reply = api.put("/users/u/pinned/%23%20")
    assert (reply.status_code, reply.json()["detail"][:17]) == (422, "The tag is empty.")
