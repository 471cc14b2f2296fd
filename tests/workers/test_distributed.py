"""Real commands over PostgreSQL, Redis and S3, each with a data folder of its own."""

from contextlib import ExitStack

import pytest

from tests import fragile
from tests.calls import names, publish, suggest
from tests.clips import picture
from tests.servers import Server, Worker, eventually


@pytest.fixture(scope="module")
def deployment(postgres, redis, s3, tmp_path_factory):
    folder, bucket = tmp_path_factory.mktemp("deployment"), s3.new_bucket()
    urls = {"database_url": postgres.new_database(), "redis_url": redis.url, "storage_url": f"s3://{bucket}"}
    processes = [
        kind(folder / name, folder / f"{name}.log", **urls)
        for kind, name in ((Server, "one"), (Server, "other"), (Worker, "worker"))
    ]
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        for name, value in s3.environment.items():
            patch.setenv(name, value)
        for process in processes:  # all at once, so they race to create the tables
            process.spawn()
            stack.push(process)
        for process in processes:
            process.wait_until_ready()
        yield processes[0].client, processes[1].client, processes[2], lambda: s3.keys(bucket)


def test_what_one_process_confirms_or_deletes_the_others_know_at_once(deployment):
    one, other, worker, stored_uploads = deployment
    frame = {"frames": ("frame.jpg", picture(1))}
    first = one.post("/suggest", data={"user_id": "first"}, files=frame)
    publish(other, "v", "first", ["Pottery"], suggestion_id=first.json()["id"])
    assert names(suggest(one, "second", frame, method="neighbours")) == ["Pottery"]
    one.delete("/videos/v")
    assert names(suggest(other, "second", frame, method="neighbours")) == []
    assert worker.logged(request_id=first.headers["x-request-id"], outcome="done")
    eventually(lambda: not stored_uploads(), 10)


def test_service_recovers_from_a_restart_of_the_database(deployment, postgres):
    one, *_ = deployment
    postgres.stop()
    try:
        refused = one.put("/videos/during", json={"user_id": "u"})
        assert (refused.status_code, "retry-after" in refused.headers) == (503, True)
        assert (one.get("/healthz").status_code, one.get("/readyz").status_code) == (200, 503)
        assert "reeltag_database_up 0" in one.get("/metrics").text
    finally:
        postgres.start()
    assert suggest(one, "u", {"frames": picture(2)})["degraded"] == []


def test_jobs_run_without_redis_and_rings_resume_with_it(deployment, redis):
    one, _, worker, _ = deployment

    def ring_is_heard():
        heard = len(worker.logged(message="Notification"))
        suggest(one, "u", {"frames": picture(3)})
        return len(worker.logged(message="Notification")) > heard

    eventually(ring_is_heard, 30)
    redis.stop()
    try:
        assert suggest(one, "u", {"frames": picture(3)})["degraded"] == []
    finally:
        redis.start()
    eventually(ring_is_heard, 30)
    assert all(key.startswith(b"_kombu.binding") for key in redis.ask("KEYS", "*"))


def test_stopped_worker_finishes_its_upload_and_then_forms_do_without(deployment):
    one, _, worker, _ = deployment
    publish(one, "slow", "u", ["bread"])
    job = one.put("/videos/slow/media", content=picture(4) + fragile.SLOW).json()["id"]
    eventually(lambda: worker.logged(job=job))
    worker.process.terminate()
    assert worker.process.wait(30) == 0
    assert one.get("/videos/slow").json()["media"] == "ready"
    reply = suggest(one, "u", {"frames": picture(5)})
    assert (reply["degraded"], "bread" in names(reply)) == (["frames"], True)
