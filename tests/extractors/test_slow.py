"""Extractors from the upload to the reply, with a worker in this process, on each database."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.evaluation.run import Plan
from app.extractors import registry
from app.fusion.methods import METHODS
from app.records import SuggestionRequest
from app.service import files, pending
from app.service.evaluations import import_files
from app.service.extraction import ExtractionPipeline
from app.service.models import load_dataset
from app.signals.query import top_texts
from app.signals.reasons import Reason
from app.storage import schema
from app.storage.jobs import Queue
from tests.calls import names, publish, quiet, suggest
from tests.clips import picture
from tests.extractors.samples import Asked, Heard, Quick, Sample, Written
from tests.servers import ADMIN
from tests.stored import claim, count, travel, waiting_uploads
from workers.worker import Worker

FILE = {"video": picture(1)}


@pytest.fixture(autouse=True)
def samples(monkeypatch):
    def of_results(query, _):
        found = (text for one in (Quick, Heard, Written, Asked) for text in query.results.get(one) or ())
        return top_texts(dict.fromkeys(found, 1.0), lambda tag: Reason("description"))

    lines = [f"tests.extractors.samples:{name}" for name in ("Quick", "Heard", "Written", "Asked")]
    monkeypatch.setattr(registry, "EXTRACTORS", [*registry.EXTRACTORS, *lines])
    monkeypatch.setitem(METHODS, "ranker", of_results)
    monkeypatch.setattr(pending, "TYPING_SECONDS", 0)
    monkeypatch.setattr(Sample, "calls", [])


@pytest.fixture
def settings(settings):
    limits = {"max_waiting_media": 8, "max_waiting_bytes": 20 * len(picture(1))}
    return settings.model_copy(update={"encoder": "visual-words", "wait_seconds": 0} | limits)


@pytest.fixture
def site(either_site):
    return either_site


@pytest.fixture
def api(site):
    with TestClient(create_app(site), headers=ADMIN) as client:
        yield client


@pytest.fixture
def worker(site):
    with ExtractionPipeline(site) as pipeline:
        yield Worker(site, pipeline)


def drain(worker, *queues):
    for queue in queues or (Queue.UPLOADS, Queue.MEDIA, Queue.SLOW, Queue.TEXT):
        worker.renew()
        worker.drain(queue)


def read(api, worker, user="u", **form):
    """The path of a suggestion whose quick extractors have run."""
    path = f"/suggestions/{suggest(api, user, FILE, **form)['id']}"
    drain(worker, Queue.UPLOADS)
    return path


def state(reply):
    found = reply.raise_for_status().json()
    assert reply.status_code == 200
    return (
        found["pending"],
        [name for name in found["degraded"] if not name.startswith("video")],
        names(found),
    )


def calls(name):
    return [inputs for called, inputs in Sample.calls if called == name]


def test_first_reply_does_without_slow_extractors_and_later_ones_have_them(site, api, worker):
    path = read(api, worker, title="bread")
    assert state(api.get(path)) == (["heard", "written", "asked"], [], ["a keyframe"])
    drain(worker, Queue.TEXT)
    assert state(api.get(path)) == (["heard", "written"], [], ["a keyframe", "bread"])
    drain(worker, Queue.SLOW)
    assert state(api.get(path)) == (["asked"], [], ["a keyframe", "1 decoded", "after", "bread"])
    drain(worker)
    assert state(api.get(path))[0] == waiting_uploads(site) == []
    assert [inputs.results.get(Heard) for inputs in calls("asked")] == [None, ["1 decoded"]]


def test_extractor_that_does_not_want_the_upload_is_never_pending(site, api, worker):
    path = read(api, worker, title="no quick, no heard, no written, no asked")
    assert (*state(api.get(path)), waiting_uploads(site), Sample.calls) == ([], [], [], [], [])


@pytest.mark.parametrize("name", ["quick", "heard", "asked"])
def test_extractor_that_fails_is_degraded_and_the_others_still_count(api, worker, name):
    path = read(api, worker, title=f"break {name}")
    drain(worker)
    waiting, degraded, tags = state(api.get(path))
    assert (waiting, degraded, "after" in tags) == ([], [name], True)


def test_pending_empties_when_no_worker_takes_it(api, worker, monkeypatch):
    path, all_three = read(api, worker), ["heard", "written", "asked"]
    worker.retire()
    assert state(api.get(path))[:2] == ([], all_three)
    worker.renew()
    travel(monkeypatch, pending.PATIENCE_SECONDS)
    assert state(api.get(path))[:2] == ([], all_three)


def test_wait_ends_when_something_pending_has_arrived(api, worker):
    path = read(api, worker, title="bread")
    assert state(api.get(path, params={"wait": 0.1}))[0] == ["heard", "written", "asked"]
    with ThreadPoolExecutor(2) as pool:
        replies = [pool.submit(api.get, path, params={"wait": 200}) for _ in range(2)]
        while len(api.app.state.pollers.slow._waiting) < 2:
            time.sleep(0.01)
        drain(worker, Queue.TEXT)
        assert [state(reply.result(100))[0] for reply in replies] == [["heard", "written"]] * 2
    drain(worker)
    assert state(api.get(path, params={"wait": 1e9}))[0] == []


def test_form_is_read_again_only_when_its_text_has_changed_and_stood_still(api, worker, monkeypatch):
    publish(api, "old", "u", ["Rye", "Oven"])
    first = suggest(api, "u", title="b")
    path = f"/suggestions/{first['id']}"
    assert first["pending"] == ["asked"]
    drain(worker)
    assert state(api.patch(path, json={"tags": ["x"], "title": "b"})) == ([], [], ["b"])
    for title in ("br", "bre"):
        assert state(api.patch(path, json={"title": title})) == (["asked"], [], ["b"])
    drain(worker)
    monkeypatch.setattr(pending, "TYPING_SECONDS", 100)
    api.patch(path, json={"title": "bread"})
    drain(worker)
    assert [(one.form.title, one.recent_tags) for one in calls("asked")] == [
        (t, ["Rye", "Oven"]) for t in ("b", "bre")
    ]


def test_result_for_a_text_that_changed_meanwhile_is_not_kept(api, worker, monkeypatch):
    path = f"/suggestions/{suggest(api, 'u', title='old')['id']}"
    monkeypatch.setattr(pending, "TYPING_SECONDS", 100)
    monkeypatch.setattr(Sample, "meanwhile", lambda: api.patch(path, json={"title": "new"}))
    drain(worker)
    assert state(api.get(path)) == (["asked"], [], [])


def test_published_file_serves_the_edit_page_and_asks_no_extractor_of_the_form(api, worker):
    publish(api, "v", "u", ["a"], title="bread")
    api.put("/videos/v/media", content=picture(1)).raise_for_status()
    drain(worker)
    assert ([one.form.title for one in calls("heard")], calls("asked")) == (["bread"], [])
    path = f"/suggestions/{suggest(api, 'u', video_id='v')['id']}"
    drain(worker)
    assert state(api.get(path)) == ([], [], ["a keyframe", "1 decoded", "after", "bread"])


def test_slow_work_goes_behind_forms_and_that_of_forms_before_that_of_published_files(site, api, worker):
    publish(api, "v", "u", ["a"])
    api.put("/videos/v/media", content=picture(1))
    drain(worker, Queue.MEDIA)
    path = read(api, worker)
    suggest(api, "other", FILE)
    drain(worker, Queue.SLOW)
    assert calls("heard") == []
    assert path.endswith(claim(site, Queue.SLOW).payload["asset"])


def test_slow_work_is_dropped_past_a_users_share_and_gives_its_bytes_to_forms(site, api, worker):
    paths = [read(api, worker, title="no asked") for _ in range(3)]
    assert [state(api.get(path))[1] for path in paths] == [[], [], ["heard", "written"]]
    assert len(waiting_uploads(site)) == 2
    large = suggest(api, "other", {"video": bytes(19 * len(picture(1)))})
    assert (large["pending"], large["degraded"]) == (["video"], [])
    assert [state(api.get(path))[1] for path in paths[:2]] == [["heard", "written"], []]
    assert len(waiting_uploads(site)) == 2


@pytest.mark.parametrize("erased", ["/users/u", "/videos/v"])
def test_results_are_replayed_exported_and_erased_with_their_video(site, api, worker, erased):
    path = read(api, worker, title="bread")
    drain(worker)
    publish(api, "v", "u", ["a"], title="bread", suggestion_id=path.rpartition("/")[2])
    dataset = load_dataset(site, quiet)
    [upload], calls_before = dataset.uploads, len(Sample.calls)
    for sent, expected in (
        ("media,title,description", ["bread", "1 decoded"]),
        ("media", None),
        ("title", None),
    ):
        results = dataset.query(Plan.of((), sent, False).as_sent(upload)).results
        assert (results.get(Asked), bool(results.get(Heard))) == (expected, "media" in sent)
    assert len(Sample.calls) == calls_before
    [video] = api.get("/users/u/export").json()["videos"]
    assert video["extractions"]["asked"] == {"model": "sample-1", "result": ["bread", "1 decoded"]}
    api.delete(erased).raise_for_status()
    assert count(site, schema.extractions) == 0


@pytest.mark.parametrize("queue", [Queue.SLOW, Queue.TEXT])
def test_user_who_is_erased_during_an_extraction_leaves_nothing(site, api, worker, monkeypatch, queue):
    read(api, worker)
    monkeypatch.setattr(Sample, "meanwhile", lambda: api.delete("/users/u"))
    drain(worker, queue)
    assert (count(site, schema.extractions), waiting_uploads(site)) == (0, [])


def test_import_runs_each_extractor_of_the_file_once(site, tmp_path):
    (tmp_path / "a.jpg").write_bytes(picture(1))
    (log := tmp_path / "log.jsonl").write_text(
        json.dumps({"id": "v", "user_id": "u", "tags": ["a"], "media": "a.jpg"})
    )
    for _ in range(2):
        import_files(site, [log], quiet)
    assert [name for name, _ in Sample.calls] == ["quick", "heard", "written"]
    assert load_dataset(site, quiet).uploads[0].results.get(Written) == ["after", "1 decoded"]


def test_command_line_waits_for_every_extractor(settings, tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(picture(1))
    steps, request = [], SuggestionRequest(user_id="u", title="break written")
    [tagged] = files.tag_files(settings, [path], request, steps.append)
    assert [entry.tag for entry in tagged.tags] == ["a keyframe", "1 decoded", "break written"]
    assert ("written" in tagged.degraded, steps[0]) == (True, "Extracting heard from a.jpg")
