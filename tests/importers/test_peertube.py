import json
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from uuid import UUID

import pytest

from app.errors import InvalidInput, Unavailable
from app.importers import instance
from app.importers.source import BadRow, Options, read
from app.records import VideoRecord


def video(number, privacy=1, owner="ana", **more):
    return {
        "id": number,
        "uuid": str(UUID(int=number)),
        "name": f"Video {number}",
        "description": "In full",
        "privacy": {"id": privacy, "label": "Public"},
        "isLocal": True,
        "previewPath": f"/lazy-static/previews/{number}.jpg",
        "publishedAt": "2024-01-31T10:00:00.000Z",
        "updatedAt": "2024-02-01T10:00:00.000Z",
        "account": {"name": owner, "host": "videos.example"},
        "channel": {"name": f"{owner}_channel", "host": "videos.example"},
        "tags": [f"tag {number}"],
    } | more


class PeerTube(BaseHTTPRequestHandler):
    """Answers as PeerTube does. A token is the name of its user, and `root` moderates."""

    def do_GET(self):
        url = urlsplit(self.path)
        user = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.requests.append(url.path)
        scripted = self.server.scripted.get(url.path)
        status, headers, body = (
            scripted.pop(0) if scripted else self.answer(url.path, parse_qs(url.query), user)
        )
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def answer(self, path, query, user):
        videos = self.server.videos
        if user not in ("", "ana", "root") or ("privacyOneOf" in query and user != "root"):
            return 401, {}, {}
        if path.startswith("/lazy-static/"):
            return 200, {}, path.encode()
        if path == "/api/v1/users/me/videos":
            listed = [v for v in videos if v["account"]["name"] == user]
        elif path == "/api/v1/videos":
            listed = [v for v in videos if str(v["privacy"]["id"]) in query.get("privacyOneOf", ["1"])]
        elif not path.startswith("/api/"):
            return 404, {}, {}
        else:
            [found] = [v for v in videos if path.endswith(v["uuid"])]
            allowed = found["privacy"]["id"] <= 2 or user in ("root", found["account"]["name"])
            return (200, {}, found) if allowed else (403, {}, {})
        start, count = int(query["start"][0]), min(100, int(query["count"][0]))
        page = [{key: v[key] for key in v if key != "tags"} for v in listed[start : start + count]]
        return 200, {}, {"total": len(listed), "data": page}

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def serve(*videos):
        server = HTTPServer(("127.0.0.1", 0), PeerTube)
        server.videos, server.requests, server.scripted = list(videos), [], {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(instance, "time", SimpleNamespace(sleep=waits.append))
    return waits


def detail(number):
    return f"/api/v1/videos/{UUID(int=number)}"


def test_local_videos_are_read_across_pages(serve):
    site = serve(*map(video, range(205)), video(999, isLocal=False))
    videos = list(read(site.url, Options()))
    assert [row.tags for row in videos] == [[f"tag {number}"] for number in range(205)]
    assert videos[7] == VideoRecord(
        id=str(UUID(int=7)),
        user_id="ana",
        channel="ana_channel",
        tags=["tag 7"],
        title="Video 7",
        description="In full",
        published_at="2024-01-31T10:00Z",
        updated_at="2024-02-01T10:00Z",
        visibility="public",
    )
    assert len(site.requests) == 3 + 205


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        (None, ["public"]),
        ("ana", ["public", "private"]),
        ("root", ["public", "unlisted", "private", "internal", "password protected"]),
    ],
)
def test_token_opens_what_its_user_may_see(serve, token, expected):
    site = serve(*(video(privacy, privacy, "ana" if privacy == 3 else "ben") for privacy in range(1, 6)))
    assert [row.visibility for row in read(site.url, Options(token=token))] == expected


@pytest.mark.parametrize(
    "state",
    [
        {"privacy": 9},
        {"blacklisted": True},
        {"waitTranscoding": True, "state": {"id": 2}},
        {"state": {"id": 3}},
        {"nsfw": True},
    ],
)
def test_unknown_or_withheld_video_is_not_public(load, state):
    assert load("video.json", json.dumps(video(1, **state)))[0].visibility not in ("public", None)


def test_video_that_plays_while_it_is_transcoded_is_public(load):
    assert load("video.json", json.dumps(video(1, state={"id": 2})))[0].visibility == "public"


def test_widest_of_the_listed_thumbnails_is_fetched(serve, tmp_path):
    site = serve()
    listed = [{"width": width, "fileUrl": f"{site.url}/lazy-static/{width}.jpg"} for width in (280, 850, 90)]
    site.videos.append(video(1, previewPath=None, thumbnails=listed))
    [row] = read(site.url, Options(downloads=tmp_path))
    assert row.media.read_text() == "/lazy-static/850.jpg"


def test_rate_limit_is_waited_out(serve, waits):
    site = serve(video(1))
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
    site.scripted[detail(1)] = [
        (429, {"Retry-After": "7"}, {}),
        (429, {"Retry-After": later}, {}),
        (503, {}, {}),
        (429, {"Retry-After": "0"}, {}),
    ]
    assert next(read(site.url, Options())).tags == ["tag 1"]
    assert waits == [7, pytest.approx(600, abs=60), 4, 8]


def test_instance_that_stays_busy_stops_the_run(serve, waits):
    site = serve(video(1))
    site.scripted[detail(1)] = [(429, {"Retry-After": "86400"}, {})]
    with pytest.raises(Unavailable, match="429"):
        list(read(site.url, Options()))
    assert waits == []


@pytest.mark.parametrize(
    "reply", [(404, {}, {}), (200, {}, b"<html>"), (200, {}, b" " * 20_000)], ids=range(3)
)
def test_one_failing_video_does_not_stop_the_others(serve, monkeypatch, reply):
    monkeypatch.setattr(instance, "MAX_REPLY", 10_000)
    site = serve(video(1), video(2))
    site.scripted[detail(1)] = [reply]
    bad, good = read(site.url, Options())
    assert bad.where.endswith(str(UUID(int=1)))
    assert good.tags == ["tag 2"]


def test_second_run_fetches_only_what_is_missing_or_changed(serve, tmp_path):
    site, options = serve(*map(video, range(4))), Options(token="root", downloads=tmp_path / "kept")
    interrupted = list(islice(read(site.url, options), 3))
    site.videos[1] = video(1, privacy=3)
    interrupted[2].media.unlink()
    site.requests.clear()
    videos = list(read(site.url, options))
    assert [path for path in site.requests if path.startswith("/api/v1/videos/")] == [*map(detail, [1, 2, 3])]
    assert videos[0] == interrupted[0]
    assert videos[1].visibility == "private"
    assert [row.media.read_text() for row in videos] == [f"/lazy-static/previews/{n}.jpg" for n in range(4)]


def test_no_request_goes_to_another_server(serve, tmp_path):
    other = serve()
    paths = [f"{other.url}/a.jpg", other.url.removeprefix("http:") + "/a.jpg", "/moved.jpg"]
    site = serve(*(video(number, previewPath=path) for number, path in enumerate(paths)))
    site.scripted = {path: [(302, {"Location": f"{other.url}/a.jpg"}, b"")] for path in [*paths, "/a.jpg"]}
    rows = list(read(site.url, Options(token="root", downloads=tmp_path)))
    assert [row.media for row in rows if not isinstance(row, BadRow)] == [None] * 3
    assert other.requests == []


@pytest.mark.parametrize(
    ("path", "token", "reply", "cause"),
    [
        ("", "expired", None, "--token"),
        ("", "two\nlines", None, "--token"),
        ("/c/cooking", None, None, "whole PeerTube instance"),
        ("", None, (200, {}, b"<html>"), "address of a PeerTube"),
        ("", None, (301, {"Location": "/elsewhere"}, b""), "/elsewhere"),
        ("", None, (200, {}, {"total": 1, "data": [{"uuid": "../x"}]}), "without a UUID"),
        ("", None, (200, {}, {"total": 900, "data": [video(1)]}), "same page"),
        ("", None, (200, {}, {"total": 1_000_001, "data": [video(1)]}), "over 1,000,000"),
        ("", None, (502, {}, b""), "502"),
    ],
)
def test_wrong_address_or_token_is_refused_before_any_video(serve, path, token, reply, cause):
    site = serve(video(1))
    site.scripted["/api/v1/videos"] = [reply] * instance.ATTEMPTS if reply else []
    with pytest.raises(InvalidInput, match=cause):
        next(read(site.url + path, Options(token=token)))


def test_token_is_not_sent_unencrypted_beyond_this_machine(serve, monkeypatch):
    site = serve(video(1))
    monkeypatch.setattr(instance, "_LOOPBACK", set())
    with pytest.raises(InvalidInput, match="https"):
        instance.Instance(site.url, "root")


def test_original_date_of_publication_is_kept(load):
    [row] = load("video.json", json.dumps(video(1, originallyPublishedAt="2001-02-03T00:00:00.000Z")))
    assert row.published_at == datetime(2001, 2, 3, tzinfo=UTC)


def test_thumbnail_in_object_storage_is_no_bad_row(serve, tmp_path):
    storage, notices = serve(), []
    listed = [{"width": 850, "fileUrl": f"{storage.url}/bucket/1.jpg"}]
    site = serve(video(1, previewPath=None, thumbnails=listed), video(2))
    site.scripted["/lazy-static/previews/2.jpg"] = [(302, {"Location": f"{storage.url}/bucket/2.jpg"}, b"")]
    rows = list(read(site.url, Options(downloads=tmp_path, notify=notices.append)))
    assert [row.tags for row in rows] == [["tag 1"], ["tag 2"]]
    assert (len(notices), storage.requests) == (2, [])
