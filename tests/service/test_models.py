import os
import signal
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from app.cache.classifiers import ClassifierCache
from app.errors import Conflict
from app.fusion.model import Model
from app.fusion.trees import shipped
from app.jobs import purge
from app.records import Subscription
from app.service import admin, categories, videos
from app.service import models as model_service
from app.service import users as user_service
from app.service.evaluations import import_files
from app.storage import categories as stored_categories
from app.storage import classifiers, models, schema, users
from app.training import train as training
from app.training.fitting import weighted_rounds
from app.training.replay import replay
from tests import topics
from tests.calls import names, quiet, suggest
from tests.corpora import tagging_log, write_log
from tests.servers import ADMIN, COMMAND, Server, environment, eventually, reeltag
from tests.stored import put, text_of, travel


@pytest.fixture
def filled(site, tmp_path):
    import_files(site, [write_log(tmp_path / "log.jsonl", tagging_log(90))], quiet)
    return site


def active(site):
    with site.database.read() as connection:
        return models.active(connection)


def test_too_little_data_keeps_the_model_and_says_so(site, tmp_path):
    import_files(site, [write_log(tmp_path / "log.jsonl", tagging_log(12))], quiet)
    report = model_service.retrain(site, quiet)
    assert report["version"] is None
    assert "Too little data" in report["message"]


def test_uploads_of_one_date_are_named_as_the_cause(site, tmp_path):
    rows = [row | {"published_at": "2020-01-01"} for row in tagging_log(60)]
    import_files(site, [write_log(tmp_path / "log.jsonl", rows)], quiet)
    assert "60 share one published_at" in model_service.retrain(site, quiet)["message"]


def test_check_uses_only_uploads_that_no_model_was_fitted_to(filled):
    uploads = model_service.load_dataset(filled, quiet).uploads
    for after in (-np.inf, uploads[85].video.time):
        fitted, checked = training.split(uploads, after)
        assert max(after, fitted[-1].video.time) < checked[0].video.time


def test_replay_sees_no_subscription_that_was_made_after_the_upload(either_site):
    put(either_site, "before")
    user_service.subscribe(either_site, "u", ["early"])
    put(either_site, "between")
    user_service.subscribe(either_site, "u", ["early", "late"])
    put(either_site, "after")
    with either_site.database.revise() as connection:
        users.subscribe(
            connection, [Subscription(user_id="u", channel_id=one) for one in ("late", "undated")]
        )
    dataset = model_service.load_dataset(either_site, quiet)
    followed = [dataset.query(upload).view.subscriptions for upload in dataset.uploads]
    assert followed == [["undated"], ["early", "undated"], ["early", "late", "undated"]]


def test_weights_that_feed_the_trees_are_fitted_to_older_uploads_alone(filled):
    dataset = model_service.load_dataset(filled, quiet)
    replayed = list(replay(dataset, dataset.uploads, 1, thin=False))
    flipped = [one._replace(rounds=[replace(r, taken=~r.taken) for r in one.rounds]) for one in replayed]
    honest, altered = (list(weighted_rounds(replayed[:50] + rest[50:])) for rest in (replayed, flipped))
    same = [np.array_equal(one[1], other[1]) for one, other in zip(honest, altered, strict=True)]
    assert all(same[: sum(len(one.rounds) for one in replayed[:51])])
    assert not same[-1]


def test_trees_that_check_worse_are_left_out(filled, monkeypatch):
    dataset = model_service.load_dataset(filled, quiet)
    boosted = training.Examples.boosted

    def fitted_to_wrong_answers(examples, *_, **__):
        examples.taken = ~examples.taken
        return boosted(examples, 50, 31, 1.0)

    monkeypatch.setattr(training, "_LEAST_FOR_TREES", 1)
    monkeypatch.setattr(training.Examples, "boosted", fitted_to_wrong_answers)
    assert training.train(dataset, Model(), 1, quiet).model.trees is None


@pytest.fixture
def own_vectors(monkeypatch):
    """Training keeps the vectors that `topics` gives."""
    monkeypatch.setattr("app.service.vectors.align", lambda *_: None)


@pytest.fixture
def outdated(site, own_vectors):
    """Version 1 has classifiers and a category. A new one would lack both for the boats."""
    topics.fill(site)
    (table := site.settings.data_dir / "pairs.csv").write_text(
        "".join(f"{t},boats\n" for t in topics.TOPICS[1])
    )
    categories.load_pairs(site, table)
    assert model_service.retrain(site, quiet)["version"] == 1
    assert "dhow" in served(site)[1] and served(site)[2]
    for number in range(1, 60, 4):
        put(site, f"v{number}", f"u{number}", [*topics.TOPICS[1][:4], "sailing"])
    return site


def served(site):
    with site.database.read() as connection:
        found = stored_categories.load(connection)
        return (
            next(one.version for one in models.versions(connection) if one.active),
            {one.tag: one.parameters.tobytes() for one in classifiers.load(connection, topics.SPACE)},
            [(one, stored_categories.members(connection, one.name, 100)) for one in found],
        )


def test_worse_model_is_not_switched_to(outdated, monkeypatch):
    def worse_unless_current(models, *_):
        return [0.5 if model is current else 0.4 for model in models]

    before, current = served(outdated), active(outdated)
    monkeypatch.setattr(model_service.models, "active", lambda _: current)
    monkeypatch.setattr(training, "_ranker_precisions", worse_unless_current)
    report = model_service.retrain(outdated, quiet)
    assert report["message"].startswith("The current model stays: the new one scored 0.4000 against 0.5000")
    assert served(outdated) == before


def test_nothing_serves_before_the_switch_and_a_rollback_restores_all(outdated):
    before, meanwhile, serving = served(outdated), [], ClassifierCache(outdated)
    assert model_service.retrain(outdated, lambda _: meanwhile.append(served(outdated)))["version"] == 2
    assert all(state == before for state in meanwhile)
    _, fitted, found = served(outdated)
    assert ("sailing" in fitted, "dhow" in fitted, found) == (True, False, [])
    second = serving.latest()
    admin.activate(outdated, 1)
    assert served(outdated) == before
    assert serving.latest() is not second


def test_purge_reaches_the_classifiers_of_every_kept_version(outdated):
    model_service.retrain(outdated, quiet)
    purge.purge(outdated, quiet)
    assert "dhow" not in text_of(outdated, schema.classifiers, schema.categories)


def test_classifiers_of_a_site_too_small_for_the_ranker_are_a_version(site, own_vectors):
    topics.fill(site, 40)
    assert [model_service.retrain(site, quiet)["version"] for _ in range(2)] == [1, 2]
    assert "pottery" in served(site)[1]
    admin.activate(site, 0)
    assert served(site) == (0, {}, [])


def test_erased_user_leaves_every_version_even_during_a_training(filled):
    assert model_service.retrain(filled, quiet)["version"] == 1
    assert {"u1", "u2"} <= active(filled).uploaders.keys()

    def erase_midway(message):
        if message == "Fitting weights":
            videos.erase_user(filled, "u1")

    assert model_service.retrain(filled, erase_midway)["version"] == 2
    for version in (2, 1):
        admin.activate(filled, version)
        assert {"u1", "u2"} & active(filled).uploaders.keys() == {"u2"}


def test_of_two_trainings_at_once_the_first_to_finish_stays(filled):
    def overtake(message):
        if message == "Fitting weights":
            model_service.retrain(filled, quiet)

    assert model_service.retrain(filled, overtake)["version"] is None
    assert [version.version for version in admin.versions(filled) if version.active] == [1]


def test_training_that_lost_its_lease_changes_nothing(outdated):
    steps, before = [], served(outdated)
    with pytest.raises(Conflict, match="outlasted its lease"):
        model_service.retrain(outdated, steps.append, lambda connection: False)
    assert steps[-1] == "Discovering categories"
    assert served(outdated) == before


def test_training_is_due_as_data_accumulates(filled, monkeypatch):
    def is_due(schedule, later):
        site = replace(filled, settings=filled.settings.model_copy(update={"retrain": schedule}))
        with monkeypatch.context() as patch:
            patch.setattr(model_service.time, "time", lambda now=model_service.time.time(): now + later)  # noqa: B008
            return model_service.is_due(site)

    assert [is_due("auto", 0), is_due("auto", 120), is_due("off", 120)] == [False, True, False]
    model_service.retrain(filled, quiet)
    assert [is_due("auto", 7200), is_due(1.0, 120), is_due(1.0, 7200)] == [False, False, True]


def test_retrain_and_roll_back_over_http_after_a_killed_training(tmp_path):
    folder, log = tmp_path / "site", write_log(tmp_path / "log.jsonl", tagging_log(260))
    assert reeltag(folder, "import", log).returncode == 0
    killed = subprocess.Popen([*COMMAND, "train"], env=environment(folder))
    with pytest.raises(subprocess.TimeoutExpired):
        killed.wait(2)
    os.kill(killed.pid, signal.SIGKILL)
    killed.wait()

    with Server(folder) as server:
        client = server.client
        shipped = suggest(client, "u1", title="Notes on chess today")["tags"]
        assert client.post("/admin/retrain").status_code == 403
        job = client.post("/admin/retrain", headers=ADMIN).headers["location"]
        eventually(lambda: client.get(job, headers=ADMIN).json()["status"] in ("done", "failed"))
        assert client.get(job, headers=ADMIN).json()["result"]["version"] == 1

        trained = suggest(client, "u1", title="Notes on chess today")
        assert trained["tags"] != shipped
        assert set(names(trained)[:4]) == {"u1 tv", "chess", "chess fans", "wow"}
        assert client.get("/users/u1/profile").json()["weights_basis"]["own_uploads"] > 5

        listed = client.post("/admin/models/0/activate", headers=ADMIN).json()["models"]
        assert [(one["version"], one["active"]) for one in listed] == [(1, False), (0, True)]
        assert suggest(client, "u1", title="Notes on chess today")["tags"] == shipped


def test_corrections_to_another_releases_ranker_do_not_apply_and_a_training_is_due(filled, monkeypatch):
    site = replace(filled, settings=filled.settings.model_copy(update={"retrain": "auto"}))
    stored = Model(by_rank=False, trees=shipped(), offsets=[1.0, 2.0], fitted_until=5.0)
    with site.database.revise() as connection:
        models.add(connection, stored, {"videos": 90, "corrects": shipped().checksum})
    travel(monkeypatch, 3600)
    assert (active(site).offsets, model_service.is_due(site)) == ([1.0, 2.0], False)
    monkeypatch.setattr(shipped(), "checksum", 0)
    assert (active(site).trees, active(site).offsets, active(site).by_rank) == (None, (0.0, 0.0), False)
    assert model_service.is_due(site)
