"""Each stated limit lets its last value through, and refuses the next."""

import pytest

from app.api import access
from app.storage import schema, suggestions, users
from tests.calls import suggest, token_for
from tests.stored import count, text_of


@pytest.fixture
def site(either_site):
    return either_site


def numbered(most):
    return [f"t{number}" for number in range(most)]


def test_each_field_takes_its_limit_and_no_more(api):
    video, suggestion = ("PUT", "/videos/v"), ("PATCH", f"/suggestions/{suggest(api, 'u')['id']}")
    for (method, path), field, most, value in [
        (video, "user_id", 256, "🎬".__mul__),
        (video, "channel", 256, "🎬".__mul__),
        (video, "concept", 256, "🎬".__mul__),
        (video, "title", 1_000, "🎬".__mul__),
        (video, "description", 100_000, "🎬".__mul__),
        (video, "tags", 500, lambda length: ["🎬" * length]),
        (video, "tags", 500, numbered),
        (suggestion, "filename", 1_000, "🎬".__mul__),
        (suggestion, "captions", 1_000_000, "🎬".__mul__),
        (("PUT", "/users/u/subscriptions"), "channels", 20_000, numbered),
    ]:
        taken, refused = (api.request(method, path, json={field: value(size)}) for size in (most, most + 1))
        assert (taken.status_code, refused.status_code) == (200, 422), field
        assert f"at most {most}" in refused.json()["detail"]


@pytest.mark.parametrize(("kind", "most"), [("pinned", 50), ("dismissed", 5_000)])
def test_preferences_end_at_their_limit(api, site, kind, most):
    with site.database.write() as connection:
        users.prefer(connection, "u", kind, {tag: tag for tag in numbered(most - 1)})
    assert [api.put(f"/users/u/{kind}/{tag}").status_code for tag in "aba"] == [204, 413, 204]
    assert len(api.get("/users/u/profile").json()[kind]) == most


def test_json_body_ends_at_8_mib_even_without_a_stated_length(api):
    body, kind = b'{"user_id": "u"}'.ljust(8 << 20), {"Content-Type": "application/json"}
    replies = (
        api.put("/videos/v", content=sent, headers=kind) for sent in (body, body + b" ", iter([body, b" "]))
    )
    assert [reply.status_code for reply in replies] == [200, 413, 413]


def test_flood_of_unknown_fields_is_refused_as_one_fault(api):
    assert "5,000 fields" in api.put("/videos/v", json=dict.fromkeys(numbered(5_000))).json()["detail"]


def test_token_is_held_to_its_bytes(api):
    stated = {"Content-Length": str(access.TOKEN_BYTES_AN_HOUR + 1)}
    assert api.post("/suggest", headers=token_for(api, "u") | stated).status_code == 413


def test_tags_that_swell_when_folded_are_bounded_together(api):
    swelling = [f"{number}{'ﷺ' * 490}" for number in range(60)]  # each folds to 8,820 characters and more
    assert api.put("/videos/v", json={"user_id": "u", "tags": swelling[:50]}).is_success
    assert "500,000" in api.put("/videos/v", json={"user_id": "u", "tags": swelling}).json()["detail"]


def test_users_oldest_suggestions_make_room_for_new_ones(api, site, monkeypatch):
    monkeypatch.setattr(suggestions, "MOST_BYTES", 300_000)
    others = suggest(api, "other")["id"]
    made = [suggest(api, "u", {"frames": b"picture"})["id"]]
    made += [suggest(api, "u", captions="word " * 10_000)["id"] for _ in range(5)]
    api.patch(f"/suggestions/{made[-1]}", json={"description": "word " * 20_000}).raise_for_status()
    assert [api.get(f"/suggestions/{one}").status_code for one in made] == [404] * 3 + [200] * 3
    assert api.get(f"/suggestions/{others}").is_success
    assert len(text_of(site, schema.suggestions)) < 300_000
    assert count(site, schema.assets) == 0


@pytest.mark.parametrize("way", ["json", "chunks", "form", "multipart"])
def test_token_that_repeats_refused_text_is_held_back(api, monkeypatch, way):
    monkeypatch.setattr(access, "PAUSE_SECONDS", 0)
    text, token = "x" * 5_000_000, token_for(api, "u")

    def send():
        if way in ("form", "multipart"):
            files = {"frames": b"picture"} if way == "multipart" else None
            return api.post("/suggest", data={"title": text}, files=files, headers=token)
        body, kind = f'{{"title": "{text}"}}'.encode(), {"Content-Type": "application/json"}
        return api.patch(
            "/suggestions/s", content=body if way == "json" else iter([body]), headers=token | kind
        )

    assert 429 in [send().status_code for _ in range(6)][3:]
    assert api.post("/suggest", data={"title": "Rye"}, headers=token_for(api, "other")).is_success
