"""What the pages rest on. These tests need no browser."""

import re
import time
from datetime import date
from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

import pytest
from sqlalchemy import update

from app.api import demo
from app.api.keys import Keyring, Role
from app.evaluation.run import Plan
from app.records import VideoRecord
from app.service import admin
from app.service import videos as video_service
from app.service.demo import DEMO_USER
from app.storage import statistics, users
from app.storage.schema import feedback
from tests.calls import token_for
from tests.servers import Server

NOBODY = {"Authorization": ""}


@pytest.mark.parametrize("path", ["/", "/admin", "/docs"])
def test_pages_are_open_and_allow_no_inline_or_foreign_code(api, path):
    policy = api.get(path, headers=NOBODY).raise_for_status().headers["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))


@pytest.mark.parametrize(
    ("path", "status"), [("/admin/overview", 401), ("/admin/x", 401), ("/static/%2e%2e/demo.html", 404)]
)
def test_nothing_beside_the_pages_is_open(api, path, status):
    assert api.get(path, headers=NOBODY).status_code == status


@pytest.mark.parametrize(
    ("host", "address"), [("127.0.0.1", "127.0.0.1:80"), ("::1", "[::1]:80"), ("0.0.0.0", "127.0.0.1:80")]
)
def test_demo_link_holds_a_token_in_its_fragment(site, host, address):
    keyring = Keyring.of(site.settings)
    link = urlsplit(demo.link(keyring, host, 80))
    assert (link.netloc, link.path, link.query) == (address, "/", "")
    caller = keyring.caller(parse_qs(link.fragment)["token"][0])
    assert (caller.role, caller.user_id, caller.for_demo) == (Role.BROWSER, DEMO_USER, True)


def test_only_a_demo_token_publishes_and_only_private_videos_of_its_own_user(api):
    def demo_token(user):
        token = api.post("/demo/tokens", json={"user_id": user}).json()["token"]
        return {"Authorization": f"Bearer {token}"}

    def put(draft_id, headers):
        body = {"tags": ["rye"], "user_id": "other", "visibility": "public"}
        return api.put(f"/demo/videos/{draft_id}", json=body, headers=headers)

    mine, theirs = demo_token("me"), demo_token("other")
    assert put("1", token_for(api, DEMO_USER)).status_code == 403
    assert api.post("/demo/tokens", json={"user_id": "other"}, headers=mine).status_code == 403
    assert api.put("/videos/v", json={"user_id": "me"}, headers=mine).status_code == 403
    taken = put("1", theirs).json()["id"]
    assert len({taken, *(put(draft_id, mine).json()["id"] for draft_id in ("1", "1", taken))}) == 3
    stored = sorted((one["user_id"], one["visibility"]) for one in api.get("/videos").json()["videos"])
    assert stored == [("me", "private"), ("me", "private"), ("other", "private")]


@pytest.mark.parametrize("page", ["admin", "docs"])
def test_a_slash_after_a_page_leads_to_it(api, page):
    reply = api.get(f"/{page}/", headers=NOBODY)
    assert (reply.url.path, reply.headers["content-type"]) == (f"/{page}", "text/html; charset=utf-8")


def test_admin_page_names_every_method():
    table = files("app").joinpath("web/static/admin/methods.js").read_text()
    assert set(re.findall(r'^  "?([\w-]+)"?: ', table, re.MULTILINE)) == set(Plan().methods)


def test_demo_link_stays_out_of_the_log(tmp_path):
    with Server(tmp_path / "site", log := tmp_path / "log", encoder="visual-words"):
        assert "reeltag is at" in log.read_text()
        assert "token" not in log.read_text().replace(str(tmp_path), "")


def test_acceptance_is_summed_by_utc_day(either_site):
    today = int(time.time() // 86_400)
    midnight = today * 86_400
    confirmed = [("a", midnight - 1, 1), ("a", midnight, 2), ("b", midnight + 86_399, 3), ("a", 0, 4)]
    for number, (user, at, taken) in enumerate(confirmed):
        video_service.publish(either_site, VideoRecord(id=str(number), user_id=user))
        with either_site.database.write() as connection:
            users.record_feedback(connection, str(number), user, list("abcde"), list("abcde")[:taken])
            connection.execute(update(feedback).where(feedback.c.video_id == str(number)).values(at=at))

    overview = admin.overview(either_site)
    yesterday, day = (date.fromordinal(date(1970, 1, 1).toordinal() + n) for n in (today - 1, today))
    assert overview.acceptance == [(yesterday, 1, 5, 1), (day, 2, 10, 5)]
    assert overview.size == statistics.Size(videos=4, with_keyframes=0, uploaders=2)
    assert overview.busiest_uploaders == ["a", "b"]
