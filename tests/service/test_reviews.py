"""The back catalogue: the scan, the decisions, and what becomes of accepted tags."""

import csv
import io
import json

import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.cache.corpus import CorpusCache
from app.jobs.purge import purge
from app.service import exports, proposals
from app.storage import schema
from app.storage.site import open_site
from tests.calls import names, publish, quiet, suggest
from tests.servers import ADMIN, API_KEY, reeltag
from tests.stored import count, rows, text_of

HABIT = "Zorblat"
on_sqlite = pytest.mark.parametrize("either_site", ["sqlite"], indirect=True)


def scan(site, progress=quiet, fewer_than=3):
    return proposals.scan(CorpusCache(site), fewer_than, progress)


def waiting(api):
    videos = api.get("/admin/catalogue/videos?limit=100", headers=ADMIN).json()["videos"]
    return {video["id"]: [entry["tag"] for entry in video["proposed"]] for video in videos}


def accepted(api):
    return {video["id"]: video["tags"] for video in api.get("/catalogue/accepted").json()["videos"]}


def accept(api, video_id, *tags):
    return api.post(f"/admin/catalogue/videos/{video_id}/accept", json={"tags": tags}, headers=ADMIN)


def accept_all(api, **decision):
    return api.post("/admin/catalogue/accept", json={"min_score": 0} | decision, headers=ADMIN).json()


def habits(api, user="u"):
    return {entry["tag"] for entry in api.get(f"/users/{user}/profile").json()["top_tags"]}


def with_habit(api, visibility="public"):
    for n in range(3):
        publish(api, f"tagged{n}", "u", [HABIT, f"a{n}", f"b{n}"], visibility)


@pytest.fixture
def api(either_site):
    with TestClient(create_app(either_site), headers={"Authorization": f"Bearer {API_KEY}"}) as client:
        client.site = either_site
        yield client


@on_sqlite
def test_scan_proposes_what_a_suggestion_would_and_applies_nothing(api):
    with_habit(api)
    publish(api, "old", "u", ["loaf"], title="Pumpernickel")
    before = api.get("/videos").json()
    assert scan(api.site) == (1, 0)
    asked = suggest(api, "u", video_id="old", tags=["loaf"], limit=9, min_score=proposals.LEAST_SCORE)
    assert waiting(api) == {"old": names(asked)}
    assert {HABIT, "Pumpernickel"} <= set(names(asked))
    assert (api.get("/videos").json(), accepted(api)) == (before, {})


def test_interrupted_scan_goes_on_where_it_stopped(api):
    for n in range(25):
        publish(api, f"v{n}", "u", [])
    said = []

    def interrupt(message):
        said.append(message)
        if len(said) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scan(api.site, interrupt)
    assert scan(api.site, interrupt).proposed == 5
    assert said == ["Suggesting: 0 of 25", "Suggesting: 20 of 25", "Suggesting: 0 of 5"]
    first = api.get("/admin/catalogue/videos", headers=ADMIN).json()
    rest = api.get(f"/admin/catalogue/videos?after={first['next']}", headers=ADMIN).json()
    assert (len(first["videos"]), len(rest["videos"]), rest["next"]) == (20, 5, None)


def test_later_scan_takes_edited_videos_and_leaves_decided_and_unread_ones(api):
    for video_id in "edited", "skipped", "accepted":
        publish(api, video_id, "u", [], title="Pumpernickel")
    scan(api.site)
    api.put("/videos/edited", json={"title": "Focaccia"})
    api.post("/admin/catalogue/videos/skipped/skip", headers=ADMIN)
    accept(api, "accepted", "Pumpernickel")
    publish(api, "unread", "u", [])
    api.put("/videos/unread/media", content=b"a file")
    assert waiting(api) == {}
    assert scan(api.site) == (1, 1)
    assert "Focaccia" in waiting(api)["edited"] and "Pumpernickel" not in waiting(api)["edited"]

    api.post("/admin/catalogue/scan", json={"start_over": True}, headers=ADMIN).raise_for_status()
    scan(api.site)
    assert waiting(api).keys() == {"edited", "skipped", "accepted"}
    assert "Pumpernickel" not in waiting(api)["accepted"]
    assert accepted(api) == {"accepted": ["Pumpernickel"]}


def test_accepted_tags_are_listed_until_they_are_delivered(api):
    publish(api, "v", "u", ["Loaf"])
    accept(api, "v", "loaf", "rye", "crust", "spelt")
    assert accepted(api) == {"v": ["rye", "crust", "spelt"]}
    assert api.get("/videos/v").json()["tags"] == ["Loaf"]
    accept(api, "v", "RYE", "later")
    api.put("/videos/v", json={"tags": ["Loaf", "Rye"]})
    assert accepted(api) == {"v": ["crust", "spelt", "later"]}
    delivered = [
        {"id": "v", "tags": ["rye", "crust", "spelt"], "refused": ["spelt"]},
        {"id": "gone", "tags": []},
    ]
    for _ in range(2):
        assert api.post("/catalogue/delivered", json={"videos": delivered}).status_code == 204
        assert accepted(api) == {"v": ["later"]}
    assert habits(api) == {"Loaf", "Rye"}


@on_sqlite
def test_bulk_takes_only_tags_above_the_score_and_a_dry_run_takes_none(api):
    with_habit(api)
    publish(api, "old", "u", [], title="Pumpernickel")
    publish(api, "blank", "nobody", [])
    scan(api.site)
    blank, old = api.get("/admin/catalogue/videos", headers=ADMIN).json()["videos"]
    best = old["proposed"][0]["score"]
    above = [entry["tag"] for entry in old["proposed"] if entry["score"] == best]
    assert len(above) < len(old["proposed"]) and all(entry["score"] < best for entry in blank["proposed"])
    assert accept_all(api, min_score=best, dry_run=True) == {"videos": 1, "tags": len(above)}
    assert "dryrun" in accept_all(api, dryrun=True)["detail"]
    assert accepted(api) == {}
    accept_all(api, min_score=best)
    assert (accepted(api), waiting(api).keys()) == ({"old": above}, {"blank"})


def test_tags_accepted_in_bulk_are_no_habit_however_often_the_platform_sends_them(api):
    publish(api, "old", "u", [], title="Pumpernickel")
    scan(api.site)
    accept_all(api)
    tags = accepted(api)["old"]
    api.put("/users/u/dismissed/pumpernickel")
    for sent in tags, [], [*map(str.upper, tags), "own"]:
        api.put("/videos/old", json={"tags": sent}).raise_for_status()
        assert api.get("/videos/old").json()["tags"] == sent
    assert habits(api) == {"own"}
    assert api.get("/users/u/profile").json()["dismissed"] == ["pumpernickel"]
    assert api.get("/tags?prefix=pump&user_id=other").json()["tags"] == []
    publish(api, "new", "u", ["Pumpernickel"])
    assert habits(api) == {"own", "Pumpernickel"}


@pytest.mark.parametrize("withdrawal", ["delete", "hide"])
@on_sqlite
def test_tag_of_withdrawn_videos_leaves_the_review_and_then_storage(api, withdrawal):
    with_habit(api)
    publish(api, "old", "u", [], title="Pumpernickel")
    scan(api.site)
    assert HABIT in waiting(api)["old"]
    for path in (f"/videos/tagged{n}" for n in range(3)):
        api.delete(path) if withdrawal == "delete" else api.put(path, json={"visibility": "private"})
    assert HABIT not in (left := waiting(api)["old"]) and "Pumpernickel" in left
    assert HABIT not in str(api.get("/users/u/export").json()["reviews"])
    assert accept_all(api, dry_run=True)["tags"] == len(left)
    purge(api.site, quiet)
    assert HABIT not in text_of(api.site, schema.reviews)
    assert waiting(api)["old"] == left


@on_sqlite
def test_private_tags_are_proposed_only_for_hidden_videos_and_those_that_say_them(api):
    with_habit(api, "private")
    publish(api, "hidden", "u", [], "unlisted")
    publish(api, "public", "u", [])
    publish(api, "says", "u", [], title=f"The {HABIT} story")
    scan(api.site)
    assert {video_id for video_id, tags in waiting(api).items() if HABIT in tags} == {"hidden", "says"}


@pytest.mark.parametrize("rule", ["blocklist", "dismissed", "pinned"])
@on_sqlite
def test_rules_hold_as_they_stand_at_the_review(api, rule):
    with_habit(api)
    publish(api, "old", "u", [], title="Pumpernickel")
    scan(api.site)
    if rule == "blocklist":
        api.put("/admin/lists/blocklist", json={"tags": [HABIT]}, headers=ADMIN)
    else:
        api.put(f"/users/u/{rule}/{HABIT}")
    accept_all(api)
    assert HABIT not in accepted(api)["old"]


def test_tag_that_the_platform_would_refuse_is_named(settings):
    with (
        open_site(settings.model_copy(update={"platform": "peertube"})) as site,
        TestClient(create_app(site)) as api,
    ):
        api.headers.update(ADMIN)
        publish(api, "v", "u", ["one", "two"])
        assert accept(api, "v", "three", "four").status_code == 204
        assert "“six”" in accept(api, "v", "five", "six").json()["detail"]
        assert accepted(api) == {"v": ["three", "four"]}


@on_sqlite
def test_only_the_admin_reviews(api):
    assert api.post("/admin/catalogue/accept", json={"min_score": 0}).status_code == 403
    assert api.get("/admin/review", headers={"Authorization": ""}).status_code == 200
    assert accept(api, "unknown", "rye").status_code == 404


@on_sqlite
def test_table_keeps_text_as_text(api):
    publish(api, "v", "u", ["own"], title="=1+1")
    accept(api, "v", "salt, pepper", "rye")
    (row,) = csv.DictReader(io.StringIO(api.get("/catalogue/accepted.csv").content.decode("utf-8-sig")))
    added = '"salt, pepper", rye'
    assert row == {"id": "v", "user_id": "u", "title": "'=1+1", "tags": f"own, {added}", "added": added}


@pytest.mark.parametrize("path", ["/videos/old", "/users/u"])
def test_export_holds_the_review_and_erasure_takes_it(api, path):
    publish(api, "old", "u", [], title="Pumpernickel")
    scan(api.site)
    accept_all(api)
    held = api.get("/users/u/export").json()
    assert held["reviews"][0]["undelivered"] == held["videos"][0]["bulk_tags"] == accepted(api)["old"]
    api.delete(path)
    assert count(api.site, schema.reviews) == count(api.site, schema.deliveries) == 0


def test_backup_keeps_the_review(api, settings, tmp_path):
    for video_id in "accepted", "waiting":
        publish(api, video_id, "u", [], title="Pumpernickel")
        accept_all(api)
        scan(api.site)
    exports.export(api.site, tmp_path / "backup.zip", quiet)
    with open_site(settings.model_copy(update={"data_dir": tmp_path / "restored"})) as restored:
        exports.restore(restored, tmp_path / "backup.zip", quiet)
        for table in schema.reviews, schema.deliveries, schema.videos:
            assert rows(restored, table) == rows(api.site, table) != []


def test_commands_tag_a_catalogue_whose_export_keeps_bulk_tags_apart(tmp_path):
    def run(*arguments, site="first"):
        done = reeltag(tmp_path / site, *arguments, encoder="visual-words")
        assert done.returncode == 0, done.stderr
        return done.stdout

    video = {"id": "v", "user_id": "u", "tags": ["own"], "title": "Pumpernickel"}
    (tmp_path / "videos.jsonl").write_text(json.dumps(video))
    run("import", tmp_path / "videos.jsonl")
    assert "new proposals: 1" in run("catalogue", "scan")
    assert "on 1 videos" in run("catalogue", "accept", "--min-score", 0)
    run("catalogue", "export", tmp_path / "accepted.csv")
    run("import", tmp_path / "accepted.csv")
    (tmp_path / "exported.jsonl").write_text(run("export"))
    run("import", tmp_path / "exported.jsonl", site="second")
    moved = json.loads(run("export", site="second"))
    assert moved["tags"] == ["own", *moved["bulk_tags"]] and "Pumpernickel" in moved["bulk_tags"]
