"""Real files through a real server."""

import socket

import pytest

from tests.calls import names, publish, suggest, token_for
from tests.clips import picture, write_clip, write_sound
from tests.servers import API_KEY, Server, eventually


@pytest.fixture
def clip(tmp_path):
    def made(*scenes):
        write_clip(path := tmp_path / "clip.mp4", scenes)
        return {"video": ("clip.mp4", path.read_bytes())}

    return made


def frame(seed):
    return {"frames": ("frame.jpg", picture(seed))}


def no_uploads_left(server):
    return eventually(lambda: not any((server.data_dir / "uploads").iterdir()), seconds=10)


def test_confirmed_upload_lends_its_tags_to_a_lookalike(server, clip):
    client, video = server.client, clip(1, 2)
    first = suggest(client, "first", video)
    assert first["degraded"] == []
    assert (
        publish(client, "lent", "first", ["Pottery"], suggestion_id=first["id"])["suggestion"] == "attached"
    )

    (tag,) = [
        entry for entry in suggest(client, "second", video, limit=50)["tags"] if entry["tag"] == "Pottery"
    ]
    assert "similar-looking video, seen at 0:0" in " ".join(tag["reasons"])
    assert client.get("/videos/lent").json()["media"] == "ready"
    assert client.get("/videos/lent/keyframes/0").content.startswith(b"\xff\xd8")
    assert no_uploads_left(server)


@pytest.mark.parametrize("withdraw", ["delete", "hide"])
def test_stored_suggestion_forgets_a_withdrawn_video_at_once(server, withdraw):
    client = server.client
    publish(client, withdraw, "owner", [withdraw], suggestion_id=suggest(client, "owner", frame(3))["id"])
    stored = suggest(client, "other", frame(3), method="neighbours")
    assert withdraw in names(stored)

    if withdraw == "delete":
        client.delete(f"/videos/{withdraw}")
    else:
        client.put(f"/videos/{withdraw}", json={"visibility": "unlisted"})
    assert withdraw not in names(client.get(f"/suggestions/{stored['id']}").json())


def test_stored_video_is_no_evidence_for_itself(server):
    client = server.client
    publish(client, "itself", "solo", ["only here"])
    assert client.put("/videos/itself/media", content=picture(4)).status_code == 202
    eventually(lambda: client.get("/videos/itself").json()["media"] == "ready")

    assert "only here" in names(suggest(client, "solo", frame(4)))
    reply = suggest(client, "solo", video_id="itself")
    assert "only here" not in names(reply)
    assert reply["degraded"] == []


def test_unreadable_replacement_leaves_the_keyframes(server):
    client = server.client
    publish(client, "kept", "keeper", ["a"], suggestion_id=suggest(client, "keeper", frame(5))["id"])
    client.put("/videos/kept/media", files={"video": ("x.mp4", b"not a video")})
    eventually(lambda: client.get("/videos/kept").json()["media"] == "failed")
    assert client.get("/videos/kept").json()["keyframes"] == [None]


def test_sound_alone_gets_tags_from_the_other_signals(server, tmp_path):
    write_sound(path := tmp_path / "sound.m4a")
    publish(server.client, "song", "singer", ["ballad"])
    assert "ballad" in names(suggest(server.client, "singer", {"video": path.read_bytes()}))


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"video": ("a.mp4", b"")}, 422, "empty"),
        ({"video": ("a.mp4", b"plain words\n" * 50)}, 422, "video"),
        ({"video": ("a.mp4", b"ffconcat version 1.0\nfile 'other.mp4'\n")}, 422, "playlist"),
        ([("frames", ("f.jpg", b"x"))] * 33, 413, "frames"),
        ([("frames", ("f.jpg", b"x")), ("video", ("v.mp4", b"x"))], 422, "not both"),
        ({"title": (None, "x" * 1_001), "video": ("v.mp4", b"x")}, 422, "title"),
        ({"captions": (None, "x" * (6 << 20))}, 413, "text"),
        ({"title": (None, b"\xff\xfe")}, 422, "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_upload_is_refused_with_its_cause_and_leaves_nothing(server, files, status, cause):
    reply = server.client.post("/suggest", data={"user_id": "careless"}, files=files)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert cause in reply.json()["detail"]
    assert no_uploads_left(server)
    assert suggest(server.client, "careless", frame(6))["degraded"] == []


@pytest.mark.parametrize(("key", "length", "status"), [("wrong", 10**9, b"401"), (API_KEY, 10**15, b"413")])
def test_request_is_refused_before_its_body_is_read(server, key, length, status):
    head = f"POST /suggest HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key}\r\n"
    head += f"Content-Length: {length}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).split()[1] == status


def test_token_opens_only_its_own_keyframes(server):
    path = f"/suggestions/{suggest(server.client, 'shy', frame(7))['id']}/keyframes/0"
    assert server.client.get(path, headers=token_for(server.client, "shy")).status_code == 200
    assert server.client.get(path, headers=token_for(server.client, "nosy")).status_code == 404


def test_slow_media_gives_202_and_what_was_confirmed_survives_kill_9(tmp_path, clip):
    with Server(tmp_path / "site", wait_seconds=0) as server:
        client = server.client
        started = client.post("/suggest", data={"user_id": "u"}, files=clip(*range(8)))
        assert started.status_code == 202
        publish(client, "v", "u", ["survivor"], suggestion_id=started.json()["id"])
        server.kill()

        server.start()
        assert names(suggest(client, "u"))[0] == "survivor"
        eventually(lambda: client.get(started.headers["location"]).status_code == 200)
        assert len(client.get("/videos/v").json()["keyframes"]) > 1
