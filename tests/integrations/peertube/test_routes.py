"""What a browser can reach through PeerTube."""

import pytest

from tests.calls import names


def ask(host, user, method, path, **options):
    headers = {"Authorization": f"Bearer {user}"} if user else {}
    return host.client.request(method, f"/router{path}", headers=headers, **options)


def suggest(host, user, **fields):
    return ask(
        host, user, "POST", "/api/suggest", files={name: (None, text) for name, text in fields.items()}
    )


def test_user_reaches_only_their_own_videos_and_suggestions(host, user, file):
    uuid, other = host.add_video(user, files=[file], name="Diary", privacy=3), host.add_user()
    host.stored(uuid, media="ready")
    suggestion = f"/api/suggestions/{suggest(host, user, video_id=uuid).json()['id']}"
    assert "kayak" in names(ask(host, user, "PATCH", suggestion, json={"title": "kayak"}).json())
    assert ask(host, user, "GET", f"{suggestion}/keyframes/0").headers["content-type"] == "image/jpeg"
    assert ask(host, user, "PUT", f"/api/users/{user}/dismissed/a%2Fb").status_code == 204
    assert ask(host, user, "GET", f"/api/users/{user}/dismissed").json() == {"tags": ["a/b"]}
    assert ask(host, other, "GET", f"/api/users/{user}/dismissed").status_code == 403

    for query in (f"uuid={uuid}", "title=Diary&seconds=600"):
        assert ask(host, user, "GET", f"/video?{query}").json() == {"uuid": uuid, "seen": True}
        assert ask(host, other, "GET", f"/video?{query}").json() == {"uuid": None, "seen": False}
    assert ask(host, user, "GET", "/video?title=Diary&seconds=0").json()["uuid"] is None

    assert suggest(host, other, video_id=uuid).status_code == 404
    assert suggest(host, other, user_id=user, video_id=uuid).status_code == 403
    assert ask(host, other, "GET", suggestion).status_code == 404
    assert ask(host, other, "GET", f"{suggestion}/keyframes/0").status_code == 404
    assert ask(host, other, "PUT", f"/api/users/{user}/dismissed/rye").status_code == 403
    assert suggest(host, None).status_code == ask(host, None, "GET", "/video").status_code == 401


@pytest.mark.parametrize(
    "path",
    [
        "/api/videos",
        "/api/admin",
        "/api/users/{}/export",
        "/api/users/{}/dismissed/%2E%2E",
        "/static/%2E%2E/admin",
    ],
)
def test_nothing_else_of_reeltag_is_open(host, user, path):
    assert ask(host, user, "GET", path.format(user)).status_code == 404


def test_form_past_the_limit_is_refused(host, user):
    reply = suggest(host, user, description="a" * (1 << 20))
    assert (reply.status_code, "1 MiB" in reply.text) == (413, True)
