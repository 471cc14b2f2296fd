"""Keys and tokens."""

import pytest
from fastapi.testclient import TestClient

from app.api import access
from app.api.application import create_app
from app.api.keys import Keyring, Role
from app.errors import InvalidInput, Unauthorized
from app.runtime.settings import Settings
from app.storage.site import open_site
from tests.calls import suggest, token_for
from tests.servers import ADMIN
from tests.stored import travel


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_every_documented_route_but_the_probes_needs_a_key(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    opened = {
        path for method, path in routes if api.request(method, path, headers=bearer("no")).status_code != 401
    }
    assert opened == {"/healthz", "/readyz"}
    assert len(routes) > 20


def test_only_the_admin_key_opens_admin(api):
    assert api.get("/admin/models").status_code == 403
    assert api.get("/admin/models", headers=ADMIN).status_code == 200
    assert api.get("/videos", headers=ADMIN).status_code == 200


def test_token_opens_its_own_user_and_nothing_else(api):
    token, others = token_for(api, "me"), suggest(api, "other")["id"]
    for method, path, status in [
        ("GET", "/users/me/profile", 200),
        ("GET", "/tags", 200),
        ("GET", "/users/other/profile", 403),
        ("GET", "/tags?user_id=other", 403),
        ("GET", f"/suggestions/{others}", 404),
        ("GET", "/users/me/export", 403),
        ("GET", "/videos", 403),
        ("GET", "/metrics", 403),
        ("POST", "/tokens", 403),
        ("DELETE", "/users/me", 403),
    ]:
        assert api.request(method, path, headers=token).status_code == status, path
    for form, status in [({"title": "a"}, 200), ({"user_id": "other"}, 403), ({"method": "ranker"}, 403)]:
        assert api.post("/suggest", data=form, headers=token).status_code == status


def test_token_expires(api, monkeypatch):
    token = token_for(api, "me")
    travel(monkeypatch, 3601)
    assert "expired" in api.get("/tags", headers=token).json()["detail"]


def test_token_stores_nothing_once_its_user_is_erased(api):
    token = token_for(api, "me")
    api.delete("/users/me")
    assert api.put("/users/me/pinned/a", headers=token).status_code == 401
    assert api.put("/users/me/pinned/a", headers=token_for(api, "me")).status_code == 204


def test_token_is_held_to_its_rate(site, monkeypatch):
    monkeypatch.setattr(access, "TOKEN_REQUESTS_A_MINUTE", 3)
    app = create_app(site)
    client, token = TestClient(app), app.state.keyring.token
    replies = [client.get("/tags", headers=bearer(token("eager"))) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert "retry-after" in replies[-1].headers
    assert client.get("/tags", headers=bearer(token("calm"))).status_code == 200


def test_old_key_and_its_tokens_work_until_it_is_taken_out(tmp_path):
    before, during, after = (
        Keyring.of(Settings(data_dir=tmp_path, api_key=keys)) for keys in ("old", "new, old", "new")
    )
    assert during.caller("old").role == during.caller("new").role == Role.PLATFORM
    assert during.caller(before.token("me")).user_id == after.caller(during.token("me")).user_id == "me"
    for retired in ("old", before.token("me")):
        with pytest.raises(Unauthorized):
            after.caller(retired)


def test_generated_key_is_private_and_rotates_without_a_restart(tmp_path):
    with open_site(Settings(data_dir=tmp_path)) as site:
        client, file = TestClient(create_app(site)), tmp_path / "api.key"
        first = file.read_text().strip()
        assert (file.stat().st_mode & 0o777, len(first) >= 40) == (0o600, True)

        def opened():
            return [client.get("/videos", headers=bearer(key)).is_success for key in (first, "second", "")]

        assert opened() == [True, False, False]
        for content, expected in [
            (f"second\r\n{first}\r\n", [True, True, False]),
            ("", [True, True, False]),
            ("second", [False, True, False]),
        ]:
            file.write_text(content)
            assert opened() == expected


def test_wrong_setting_is_named_without_its_secret(monkeypatch):
    monkeypatch.setenv("REELTAG_DATABASE_URL", "mysql://reeltag:hunter2@127.0.0.1/site")
    with pytest.raises(InvalidInput, match=r"REELTAG_DATABASE_URL.*postgresql://") as raised:
        Settings.from_environment()
    assert "hunter2" not in str(raised.value)
