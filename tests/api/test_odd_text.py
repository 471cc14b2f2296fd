"""Any text is an id or a tag, or is refused with its cause, alike on both databases."""

import json
import random

import numpy as np
import pytest

from app.categories.pairs import Pair
from app.classifiers.modalities import Modality
from app.classifiers.prediction import Classifier
from app.storage import categories, classifiers, schema, spaces
from app.storage.spaces import StoredSpace
from tests.calls import names, suggest
from tests.servers import ADMIN
from tests.stored import SPACE, rows


def drawn(characters, length):
    """At random, since PostgreSQL would compress a repeated character."""
    return "".join(random.Random(length).choices(list(map(chr, characters)), k=length))


WIDEST_ID = drawn(range(0x20000, 0x2A000), 256)
WIDEST_TAG = drawn(range(0x20000, 0x2A000), 500)
GROWING_TAG = drawn(range(0x3300, 0x3357), 500)  # each folds to several kana
ODD = ["a/b", "/", "...", "../x", "50%2F", "a?b#c", "👩‍👩‍👧", "\u202eשלום", "a'\"\\b", "ﷺ"]
REFUSED = {"a\0b": "NUL", "a\ud800b": "unicode|UTF-8", "x" * 10_000: "at most"}


@pytest.fixture
def site(either_site):
    return either_site


def escaped(text):
    return "".join(f"%{byte:02X}" for byte in text.encode(errors="surrogatepass"))


def send(api, method, path, body):
    return api.request(
        method, path, content=json.dumps(body), headers=ADMIN | {"Content-Type": "application/json"}
    )


def test_odd_ids_are_kept_apart_and_can_be_erased(api):
    ids = [*ODD, ".", "..", " ", "a\nb", "A/B", WIDEST_ID]
    for text in ids:
        body = {"user_id": text, "tags": ["x"], "channel": text, "suggestion_id": suggest(api, text)["id"]}
        assert api.put(f"/videos/{escaped(text)}", json=body).json()["status"] == "created"
        api.put(f"/users/{escaped(text)}/subscriptions", json={"channels": ids}).raise_for_status()
    assert [video["id"] for video in api.get("/videos").json()["videos"]] == sorted(ids)
    for text in ids:
        assert [video["id"] for video in api.get(f"/users/{escaped(text)}/export").json()["videos"]] == [text]
        assert names(suggest(api, text, video_id=text, method="history")) == []
        api.delete(f"/users/{escaped(text)}").raise_for_status()
        assert api.get(f"/videos/{escaped(text)}").status_code == 404


def test_odd_tags_are_stored_completed_pinned_and_blocked(api):
    user = f"/users/{escaped(WIDEST_ID)}"
    for tag in [*ODD, WIDEST_TAG, GROWING_TAG, "ﷺ" * 500]:
        api.put("/videos/v", json={"user_id": WIDEST_ID, "tags": [tag]}).raise_for_status()
        assert names(api.get("/tags", params={"user_id": WIDEST_ID, "prefix": tag}).json()) == [tag]
        for kind, offered in (("dismissed", []), ("pinned", [tag])):
            api.put(f"{user}/{kind}/{escaped(tag)}").raise_for_status()
            assert names(suggest(api, WIDEST_ID)) == api.get(f"{user}/profile").json()["pinned"] == offered
        api.delete(f"{user}/pinned/{escaped(tag)}").raise_for_status()
        assert send(api, "PUT", "/admin/lists/blocklist", {"tags": [tag]}).json()["tags"] == [tag]
        assert names(suggest(api, WIDEST_ID)) == []


@pytest.mark.parametrize("text", REFUSED, ids=["NUL", "surrogate", "long"])
def test_text_that_cannot_be_stored_is_refused_with_its_cause_everywhere(api, text):
    part, suggestion = escaped(text), f"/suggestions/{suggest(api, 'u')['id']}"
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    replies = [
        *(api.get(path.format(part)) for path in ("/videos/{}", "/videos?after={}", "/tags?prefix={}")),
        *(api.get(path.format(part)) for path in ("/users/{}/profile", "/suggestions/{}", "/categories/{}")),
        *(api.delete(path.format(part)) for path in ("/videos/{}", "/users/{}", "/users/u/pinned/{}")),
        api.put(f"/users/u/pinned/{part}"),
        *(
            api.post("/suggest", content=f"user_id=u&{name}={part}", headers=form)
            for name in ("user_id", "tags")
        ),
        *(
            send(api, "PUT", "/videos/v", {"user_id": "u", name: text})
            for name in ("user_id", "title", "visibility")
        ),
        *(send(api, "PUT", path, {"tags": [text]}) for path in ("/videos/v", "/admin/lists/blocklist")),
        send(api, "PATCH", suggestion, {"tags": [text]}),
        send(api, "PUT", "/users/u/subscriptions", {"channels": [text]}),
        send(api, "POST", "/tokens", {"user_id": text}),
    ]
    for reply in replies:
        assert reply.status_code == 422, reply.request
        assert any(cause in reply.json()["detail"] for cause in REFUSED[text].split("|")), reply.text
    unknown_field = send(api, "PUT", "/videos/v", {text: 1})
    assert (unknown_field.status_code, len(unknown_field.text) < 500) == (422, True)


def test_id_that_is_escaped_from_latin_1_names_no_other_video(api):
    api.put(f"/videos/caf{escaped(chr(0xFFFD))}", json={"user_id": "u"}).raise_for_status()
    assert api.delete("/videos/caf%E9").status_code == 422
    assert len(api.get("/videos").json()["videos"]) == 1


def test_no_preference_is_kept_whose_removal_would_address_the_user(api):
    assert api.build_request("DELETE", "/users/u/pinned/..").url.path == "/users/u"
    assert [api.put(f"/users/u/pinned/{escaped(tag)}").status_code for tag in (".", "..", "#..")] == [422] * 3


def test_training_passes_over_a_tag_that_is_too_long_for_an_index(site):
    tags = [WIDEST_TAG, WIDEST_TAG + WIDEST_ID]
    with site.database.revise() as connection:
        spaces.begin(connection, StoredSpace(SPACE, 0))
        spaces.change_embedded_tags(connection, SPACE, dict.fromkeys(tags, np.ones(4)))
        fitted = [Classifier(Modality.BOTH, tag, np.ones(5), 0, 0, 1, 1, 0, 0.1, 0.5) for tag in tags]
        classifiers.save(connection, fitted, SPACE, [])
        categories.replace_pairs(connection, "file", [Pair(tag, "kind", 1, 1) for tag in tags])
    for table in (schema.tag_vectors, schema.classifiers, schema.pairs):
        assert [value for row in rows(site, table) for value in row if str(value) in tags] == [WIDEST_TAG]
