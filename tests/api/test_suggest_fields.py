"""POST /suggest takes JSON, and names a field that it does not know."""

import pytest

from app.api.access import MAX_JSON_BYTES
from tests.calls import publish, suggest, token_for


def test_json_gives_what_the_form_gives(api):
    publish(api, "v", "7", ["rye", "spelt"])
    fields = {"title": "Pumpernickel", "tags": ["rye"], "limit": 2}
    reply = api.post("/suggest", json={"user_id": 7, "video_id": None, "channel": None, **fields})
    assert reply.json()["tags"] == suggest(api, "7", **fields)["tags"] != []


def test_token_is_bound_to_its_user_and_method_in_json_too(api):
    token = token_for(api, "u")
    bodies = {}, {"user_id": "other"}, {"method": "popularity"}
    assert [api.post("/suggest", json=body, headers=token).status_code for body in bodies] == [200, 403, 403]


@pytest.mark.parametrize(
    "body",
    [
        {"json": {"user_id": "u", "titel": "Rye"}},
        {"json": {"user_id": "u", "titel": None}},
        {"data": {"user_id": "u", "titel": ""}},
        {"data": {"user_id": "u"}, "files": {"titel": b"\xff\xd8 a file"}},
    ],
)
def test_unknown_field_is_named(api, body):
    reply = api.post("/suggest", **body)
    assert (reply.status_code, "`titel`" in reply.json()["detail"]) == (422, True)


def test_change_names_an_unknown_field_and_passes_over_those_that_cannot_change(api):
    path = f"/suggestions/{suggest(api, 'u')['id']}"
    assert "`titel`" in api.patch(path, json={"titel": "Rye"}).json()["detail"]
    assert api.patch(path, json={"user_id": "u", "title": "Rye"}).status_code == 200


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b'{"user_id": "u", "video": "clip.mp4"}', 422, "multipart"),
        (b'{"user_id": ', 422, "malformed"),
        (b"[" * 100_000, 422, "malformed"),
        (b"[]", 422, "object"),
        (b" " * (MAX_JSON_BYTES + 1), 413, "past"),
    ],
    ids=["file", "cut", "deep", "list", "large"],
)
def test_bad_json_is_explained(api, content, status, cause):
    reply = api.post("/suggest", content=content, headers={"Content-Type": "application/json; charset=utf-8"})
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)
