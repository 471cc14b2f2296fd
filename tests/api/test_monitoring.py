import json
import logging

from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from app.api.application import create_app
from app.runtime.logs import JsonLines
from app.service import videos
from app.storage.site import open_site
from tests.calls import publish, suggest, token_for
from tests.servers import API_KEY


def metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    samples = (sample for family in families for sample in family.samples)
    return {
        (s.name.removeprefix("reeltag_"), *(s.labels[k] for k in sorted(s.labels))): s.value for s in samples
    }


def logged(caplog):
    return [json.loads(line) for line in caplog.text.splitlines()]


def test_metrics_add_up_over_processes(either_site):
    with open_site(either_site.settings) as other_site:
        headers = {"Authorization": f"Bearer {API_KEY}"}
        one, other = (TestClient(create_app(site), headers=headers) for site in (either_site, other_site))
        publish(one, "first", "u", ["a", "b"])
        publish(other, "second", "u", ["a"], suggestion_id=suggest(other, "u", method="history")["id"])
        other.put("/videos/second/media", content=bytes(7))
        other.get("/videos/missing")
        other_site.meter.flush()
        found = metrics(one)
    assert found["requests_total", "PUT /videos/{id}", "200"] == 2
    assert found["requests_total", "GET /videos/{id}", "404"] == 1
    assert found["request_seconds_bucket", "+Inf", "PUT /videos/{id}"] == 2
    assert found["stage_seconds_count", "rank"] == found["stage_seconds_count", "receive"] == 1
    assert (found["queue_depth", "media"], found["queue_bytes", "media"], found["workers",]) == (1, 7, 0)
    assert found["acceptance_rate",] == 0.5


def test_metrics_of_a_new_site_can_be_read(api):
    assert metrics(api)["database_up",] == 1


def test_log_has_the_request_id_and_neither_credentials_nor_names(api, caplog):
    caplog.set_level(logging.INFO, "app")
    caplog.handler.setFormatter(JsonLines())
    token = token_for(api, "zelda")
    reply = api.get("/users/zelda/profile?x=zelda", headers=token | {"X-Request-ID": "from-the-proxy"})
    assert reply.headers["x-request-id"] == "from-the-proxy"
    assert {
        "request_id": "from-the-proxy",
        "route": "GET /users/{user_id}/profile",
        "status": 200,
    }.items() <= (logged(caplog)[-1].items())
    logging.getLogger("library").warning("No luck at redis://:hunter2@cache with %s", token["Authorization"])
    assert not any(
        secret in caplog.text for secret in ("zelda", "hunter2", API_KEY, token["Authorization"][7:])
    )


def test_fault_is_a_problem_document_whose_id_finds_the_cause(api, caplog, monkeypatch):
    caplog.handler.setFormatter(JsonLines())
    monkeypatch.setattr(videos, "page", lambda *_: 1 / 0)
    reply = api.get("/videos", headers={"X-Request-ID": "not {sound}"})
    assert (reply.status_code, reply.headers["content-type"]) == (500, "application/problem+json")
    (entry,) = [entry for entry in logged(caplog) if entry["level"] == "error"]
    assert entry["request_id"] == reply.headers["x-request-id"] != "not {sound}"
    assert "ZeroDivisionError" in entry["error"]
