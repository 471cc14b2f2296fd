"""Classifiers and categories from training to the reply."""

import json
import sqlite3
import sys

import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.errors import Unavailable
from app.jobs.purge import purge
from app.records import SuggestionRequest
from app.service import categories, classifiers
from app.service import suggestions as suggestion_service
from app.storage import suggestions
from app.storage.suggestions import StoredSuggestion
from tests import topics
from tests.calls import names, publish, suggest
from tests.clips import write_sound
from tests.servers import API_KEY, Server, eventually, reeltag

STRINGS, BOATS, *_ = topics.TOPICS
SAILORS = [f"v{n}" for n in range(1, 60, 4)]


def train(site, **options):
    return classifiers.retrain(site, lambda message: None, **options)


def load(site, rows):
    (table := site.settings.data_dir / "pairs.csv").write_text("\n".join(rows))
    categories.load_pairs(site, table)


def suggested(site, topic, **request):
    visual = VisualCache(site).match(topics.features(topic), "new")
    found = suggestion_service.rank(CorpusCache(site), SuggestionRequest(user_id="new", **request), visual)
    return {entry.tag: entry for entry in found}


def stored_suggestion(site, topic):
    """Where the API serves what a worker saw in an upload on the topic."""
    visual = VisualCache(site).match(topics.features(topic), "new")
    with site.database.write() as connection:
        suggestions.create(
            connection, StoredSuggestion("s", SuggestionRequest(user_id="new", method="classifiers"))
        )
        suggestions.finish(connection, "s", visual, [])
    return "/suggestions/s"


@pytest.fixture
def trained(site):
    topics.fill(site)
    load(site, [*(f"{tag},boats" for tag in BOATS), "Whitney Houston,singers"])
    train(site)
    return site


def test_site_with_too_little_data_is_told_so(site):
    topics.fill(site, 8)
    assert train(site).startswith("Too little data for classifiers")


def test_training_needs_no_install_extra_and_mining_names_it(site, monkeypatch):
    monkeypatch.delitem(sys.modules, "app.categories.mining", raising=False)
    for module in ("textblob.en", "skimage", "pywt"):
        monkeypatch.setitem(sys.modules, module, None)
    topics.fill(site)
    assert "kept 12 of 12 tags" in train(site)
    with pytest.raises(Unavailable, match=r"`content` extra.*textblob"):
        categories.mine_descriptions(site, {"lute"})


def test_private_videos_train_nothing(site):
    topics.fill(site, visibility="private")
    assert "not private: 0." in train(site)
    assert suggested(site, 3, method="classifiers") == {}


def test_learned_tag_is_suggested_with_its_keyframe(trained):
    found = suggested(trained, 3, method="classifiers")
    assert list(found) == ["pottery"]
    assert (
        found["pottery"].reasons[0].text.startswith("looks like the site's videos with this tag, seen at 0:")
    )


def test_one_tag_is_trained_and_the_others_stay(site):
    topics.fill(site)
    assert "kept 1 of 1 tags" in train(site, tags=["Pottery"])
    train(site, tags=["lute"])
    assert [list(suggested(site, topic, method="classifiers")) for topic in (0, 3)] == [["lute"], ["pottery"]]


def test_guess_at_a_name_backs_off_to_its_category_unless_the_uploader_wrote_it(trained):
    guessed = suggested(trained, 2, limit=50)
    assert "singers" in guessed
    assert "whitney houston" not in guessed
    assert list(suggested(trained, 2, method="classifiers", title="Whitney Houston live")) == [
        "whitney houston"
    ]


def test_name_without_a_category_stays_behind_the_guard(site):
    topics.fill(site)
    train(site)
    assert "whitney houston" not in suggested(site, 2, limit=50)


def test_categories_are_listed_browsed_and_given_to_uploads(either_site):
    topics.fill(either_site)
    load(either_site, [f"{tag},boats / ships" for tag in BOATS])
    assert train(either_site).endswith("Categories: kept 1 of 1.")
    with TestClient(create_app(either_site), headers={"Authorization": f"Bearer {API_KEY}"}) as api:
        (listed,) = api.get("/categories").json()["categories"]
        assert (listed["name"], listed["tags"]) == ("boats / ships", sorted(BOATS))
        videos = api.get("/categories/Boats%20%2F%20Ships?limit=5").json()["videos"]
        assert [video["id"] in SAILORS and video["keyframes"] for video in videos] == [[0, 42]] * 5
        (placed,) = api.get(stored_suggestion(either_site, 1)).json()["categories"]
        assert placed == {"name": "boats / ships", "score": pytest.approx(0.9, abs=0.1)}
        assert api.get("/categories/other").status_code == 404


def test_category_shows_no_video_of_unstated_visibility(site, api):
    topics.fill(site, visibility=None)
    load(site, [f"{tag},boats" for tag in BOATS])
    train(site)
    assert api.get("/categories/boats").json()["videos"] == []


@pytest.fixture(params=["delete", "hide"])
def withdraw(request, api):
    def done(video_ids):
        for path in (f"/videos/{video_id}" for video_id in video_ids):
            reply = (
                api.delete(path)
                if request.param == "delete"
                else api.put(path, json={"visibility": "private"})
            )
            reply.raise_for_status()

    return done


def test_withdrawn_videos_leave_every_reply_at_once(trained, api, withdraw):
    suggestion = stored_suggestion(trained, 1)
    withdraw(SAILORS[3:])
    assert {video["id"] for video in api.get("/categories/boats").json()["videos"]} == set(SAILORS[:3])
    assert set(names(api.get(suggestion).json())) == set(BOATS)
    withdraw(SAILORS[:1])
    reply = api.get(suggestion).json()
    assert reply["tags"] == reply["categories"] == api.get("/categories").json()["categories"] == []


def test_category_from_a_description_goes_with_its_video(site, api, withdraw):
    topics.fill(site)
    publish(api, "told", "teller", [], description=f"We sail wooden boats such as {', '.join(BOATS)}.")
    publish(api, "secret", "teller", [], "private", description=f"My toys such as {', '.join(STRINGS)}.")
    train(site)
    suggestion = stored_suggestion(site, 1)
    assert [one["name"] for one in api.get("/categories").json()["categories"]] == ["wooden boats"]
    assert api.get(suggestion).json()["categories"]
    withdraw(["told"])
    assert api.get(suggestion).json()["categories"] == api.get("/categories").json()["categories"] == []


def test_commands_mine_a_file_once_and_list_what_it_gives(site, tmp_path):
    topics.fill(site)
    train(site)
    (text := tmp_path / "text.txt").write_text(f"Old boats like {', '.join(BOATS)} and coracle.")
    (log := tmp_path / "queries.txt").write_text("Coracle\n")
    for _ in range(2):
        assert (
            ": 6 pairs."
            in reeltag(site.settings.data_dir, "categories", "mine", text, "--queries", log).stdout
        )
    assert reeltag(site.settings.data_dir, "categories", "of", "coracle").stdout.split() == [
        "1",
        "old",
        "boats",
    ]
    assert reeltag(site.settings.data_dir, "categories", "list").stdout.startswith("old boats: dhow, ketch")


def test_sound_alone_gets_tags_and_the_descriptor_follows_in_the_background(tmp_path):
    pitches, chosen = (
        {"drums": 150, "flute": 900, "birds": 4_000},
        {"encoder": "visual-words", "descriptor": "1"},
    )
    with (log := tmp_path / "log.jsonl").open("w") as file:
        for n in range(24):
            tag = list(pitches)[n % 3]
            media = write_sound(tmp_path / f"{n}.flac", hertz=pitches[tag] * (1 + n / 200)).name
            row = {"id": f"v{n}", "user_id": f"u{n}", "tags": [tag], "media": media, "visibility": "public"}
            print(json.dumps(row), file=file)
    data = tmp_path / "data"
    assert reeltag(data, "import", log, **chosen).returncode == 0
    assert "kept 3 of 3 tags (3 on sound, 3 on descriptor)" in reeltag(data, "train", **chosen).stdout

    with Server(data, **chosen) as server:
        upload = {"video": write_sound(tmp_path / "new.flac", hertz=950).read_bytes()}
        reply = suggest(server.client, "new", upload)
        assert (names(reply)[0], reply["degraded"]) == ("flute", [])
        assert reply["tags"][0]["reasons"][0] == "sounds like the site's videos with this tag"
        eventually(lambda: not any(path.is_file() for path in (data / "uploads").rglob("*")))
    with sqlite3.connect(data / "reeltag.db") as database:
        kinds = database.execute(
            "SELECT extractor FROM extractions WHERE asset_id = ? ORDER BY 1", [reply["id"]]
        )
        assert kinds.fetchall() == [("descriptor",), ("sound",)]


@pytest.mark.parametrize("visibility", ["public", None])
def test_library_with_one_account_gets_classifiers_and_categories(site, visibility):
    topics.fill(site, owner="archive", visibility=visibility)
    load(site, [f"{tag},boats" for tag in BOATS])
    assert "kept 12 of 12 tags" in train(site)
    purge(site, lambda message: None)
    corpus_cache, visual = CorpusCache(site), VisualCache(site).match(topics.features(1), "archive")
    assert [category.name for category in categories.current(corpus_cache)] == ["boats"]
    for user, informed in (("archive", True), ("stranger", visibility == "public")):
        found = suggestion_service.rank(
            corpus_cache, SuggestionRequest(user_id=user, method="classifiers"), visual
        )
        assert {entry.tag for entry in found} == (
            set(BOATS) if user == "archive" else {*["boats"] * informed}
        )
        assert list(categories.of_upload(corpus_cache, visual, user)) == ["boats"] * informed
