"""The operator's routes."""

from app.fusion.model import Model
from app.storage import models
from app.storage.jobs import Queue
from tests.calls import names, publish, suggest
from tests.servers import ADMIN
from tests.stored import claim


def test_second_request_joins_a_running_job_unless_that_has_missed_a_change(api, site):
    def start():
        return api.post("/admin/retrain", headers=ADMIN).json()["id"]

    first = start()
    assert start() == claim(site, Queue.TRAINING).id == start() == first
    publish(api, "v", "u", ["new"])
    assert first != start() == start()


def test_rollback_is_held_until_it_is_lifted_or_the_newest_version_serves(api, site):
    def call(method, path):
        reply = api.request(method, f"/admin/models{path}", headers=ADMIN).json()
        return next(one["version"] for one in reply["models"] if one["active"]), reply["held"]

    with site.database.revise() as connection:
        for _ in range(2):
            models.add(connection, Model(), {})
    assert [call("POST", f"/{version}/activate") for version in (0, 1, 2, 1)] == [
        (0, True),
        (1, True),
        (2, False),
        (1, True),
    ]
    assert call("DELETE", "/hold") == (1, False)


def test_change_to_a_list_leaves_its_other_entries(api):
    api.put("/admin/lists/blocklist", json={"tags": ["leak", "spoiler", "theirs"]}, headers=ADMIN)
    change = {"add": ["Spoiler", "mine", "THEIRS"], "remove": ["LEAK", "spoiler", "absent"]}
    reply = api.patch("/admin/lists/blocklist", json=change, headers=ADMIN)
    assert reply.json()["tags"] == ["theirs", "Spoiler", "mine"]


def test_overview_names_each_extractor_with_its_model(api, settings):
    listed = {one["name"]: one for one in api.get("/admin/overview", headers=ADMIN).json()["components"]}
    assert (listed["Pictures"]["enabled"], listed["Pictures"]["model"]) == (True, settings.model)
    assert (listed["Text"]["enabled"], listed["Text"]["model"]) == (True, settings.text_model)
    assert not listed["Whole-video features"]["enabled"]
    assert all(one["purpose"] for one in listed.values()), "describe it in app/service/components.py"


def test_uploaders_are_found_by_part_of_their_id(api):
    def found(search):
        reply = api.get("/admin/uploaders", params={"search": search}, headers=ADMIN).json()
        return [(one["user_id"], one["videos"]) for one in reply["uploaders"]]

    for number, user in enumerate(["Renée", "Renée", "rene", "100%"]):
        publish(api, str(number), user, [])
    assert found("RENE") == [("Renée", 2), ("rene", 1)]
    assert found("rene") == [("rene", 1), ("Renée", 2)]
    assert (found("%"), found("nobody"), len(found(""))) == ([("100%", 1)], [], 3)


def test_five_of_ten_taken_is_half_whatever_passed_by_or_filled_their_places(api):
    publish(api, "old", "u", [f"habit {letter}" for letter in "abcdefghijklmnopqrst"])
    path = f"/suggestions/{(suggestion_id := suggest(api, 'u')['id'])}"
    passed = set()
    for title in ("Volcano hike", "Glacier walk", "Desert ride", ""):
        passed.update(offered := names(api.patch(path, json={"title": title}).json()))
    assert len(passed) > 10 == len(names(api.patch(path, json={"tags": offered[:5]}).json()))
    publish(api, "new", "u", [*offered[:5], "typed"], suggestion_id=suggestion_id)
    (today,) = api.get("/admin/overview", headers=ADMIN).json()["acceptance"]
    assert (today["taken"], today["shown"]) == (5, 10)


def test_short_last_list_is_not_filled_up_with_earlier_tags(api):
    publish(api, "old", "u", ["rye", "spelt"])
    first = suggest(api, "u", title="Volcano hike")
    last = api.patch(f"/suggestions/{first['id']}", json={"title": ""}).json()
    assert len(names(first)) > len(names(last)) == 2
    publish(api, "new", "u", ["rye"], suggestion_id=first["id"])
    assert api.get("/users/u/profile").json()["acceptance_rate"] == 1 / 2
