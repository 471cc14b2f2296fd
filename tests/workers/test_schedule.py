"""The long jobs that a withdrawal makes due."""

from dataclasses import replace

import pytest

from app.cache.corpus import CorpusCache
from app.fusion.model import Model
from app.jobs import table
from app.jobs.context import Context
from app.service import admin, models, users, videos
from app.service.evaluations import import_files
from app.storage import models as stored_models
from app.storage.jobs import Queue
from tests.corpora import tagging_log, write_log
from tests.stored import claim, put, travel
from workers.schedule import start_due_jobs

HOUR = 3600


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"encoder": "visual-words", "retrain": "auto", "lanes": 1})


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("app.jobs.isolated.in_short_lived_process", lambda run, *arguments: run(*arguments))


def run_due_jobs(site, meanwhile=lambda: None):
    start_due_jobs(site)
    kinds = []
    while job := claim(site, Queue.TRAINING):
        meanwhile()
        table.run(job, Context(site, None, None, None))
        kinds.append(job.kind)
    return kinds


def test_owner_of_a_hidden_video_gets_personal_weights_back(site, tmp_path, monkeypatch):
    def learned_from():
        return users.profile(CorpusCache(site), log[0]["user_id"]).weights_basis.own_uploads

    import_files(site, [write_log(tmp_path / "log.jsonl", log := tagging_log(90))], print)
    models.retrain(site, print)
    put(site, log[0]["id"], log[0]["user_id"], log[0]["tags"], visibility="private")
    assert (learned_from(), run_due_jobs(site)) == (0, [])

    travel(monkeypatch, 2 * HOUR)
    assert run_due_jobs(replace(site, settings=site.settings.model_copy(update={"retrain": "off"}))) == []
    admin.activate(site, 0)
    assert run_due_jobs(site) == []
    admin.activate(site, 1)
    assert run_due_jobs(site) == ["retrain"]
    assert learned_from() > 0
    travel(monkeypatch, 2 * HOUR)
    assert run_due_jobs(site) == []


def test_rollback_holds_until_it_is_lifted(either_site, monkeypatch):
    site = replace(either_site, settings=either_site.settings.model_copy(update={"retrain": 1.0}))
    for number in range(50):
        put(site, str(number))
    with site.database.revise() as connection:
        stored_models.add(connection, Model(), {})
    travel(monkeypatch, 2 * HOUR)
    start_due_jobs(site)
    admin.activate(site, 0)
    travel(monkeypatch, 2 * HOUR)
    start_due_jobs(site)
    assert claim(site, Queue.TRAINING) is None  # nor the one that waited at the rollback
    admin.lift_hold(site)
    start_due_jobs(site)
    assert claim(site, Queue.TRAINING).kind == "retrain"


def test_one_purge_settles_all_withdrawals_but_those_that_it_may_have_missed(either_site, monkeypatch):
    site = either_site
    for video_id in "abc":
        put(site, video_id)
    videos.erase(site, "a")
    travel(monkeypatch, 9 * HOUR)
    videos.erase(site, "b")
    assert run_due_jobs(site) == []
    travel(monkeypatch, 2 * HOUR)
    assert run_due_jobs(site, lambda: videos.erase(site, "c")) == ["purge"]
    assert run_due_jobs(site) == []
    travel(monkeypatch, 11 * HOUR)
    assert run_due_jobs(site) == ["purge"]
    travel(monkeypatch, 11 * HOUR)
    assert run_due_jobs(site) == []
