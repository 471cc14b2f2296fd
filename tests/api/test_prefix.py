"""A proxy may serve reeltag under a path of another site."""

from urllib.parse import urljoin

import pytest

from app.storage import jobs
from tests.servers import ADMIN

PREFIX = "https://videos.example/tagging"


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"wait_seconds": 0})


def location(reply):
    assert reply.status_code == 202
    return urljoin(PREFIX + reply.url.path, reply.headers["location"])


def test_location_of_a_suggestion_stays_under_the_prefix(api, site):
    with site.database.write() as connection:
        jobs.report_for_work(connection, "a busy worker")
    started = api.post("/suggest", data={"user_id": "u"}, files={"video": b"a file"})
    path = f"/suggestions/{started.json()['id']}"
    assert set(map(location, [started, api.get(path), api.patch(path, json={})])) == {PREFIX + path}


@pytest.mark.parametrize("kind", ["retrain", "evaluate"])
def test_location_of_a_job_stays_under_the_prefix(api, kind):
    started = api.post(f"/admin/{kind}", headers=ADMIN)
    assert location(started) == f"{PREFIX}/admin/jobs/{started.json()['id']}"
