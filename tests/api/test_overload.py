"""A service whose one worker never gets to anything."""

import asyncio
import shutil

import httpx
import pytest

from app.api import access
from app.storage import jobs
from tests.calls import names, publish, suggest
from tests.stored import claim, finish, waiting_uploads


@pytest.fixture
def settings(settings):
    limits = {"max_waiting_forms": 4, "max_waiting_media": 4, "max_waiting_bytes": 1000, "max_requests": 2}
    return settings.model_copy(update=limits | {"wait_seconds": 0})


@pytest.fixture(autouse=True)
def stuck_worker(site):
    with site.database.write() as connection:
        jobs.report_for_work(connection, "stuck")


def send_media(api, video_id, user_id, size=10):
    publish(api, video_id, user_id, ["bread"])
    return api.put(f"/videos/{video_id}/media", content=bytes(size))


def send_form(api, user_id, size=10):
    return suggest(api, user_id, {"video": ("v.mp4", bytes(size))})


def test_one_user_gets_a_share_and_the_queue_has_an_end(api, site):
    replies = [send_media(api, f"v{at}", user_id) for at, user_id in enumerate("aabcde")]
    assert [reply.status_code for reply in replies] == [202, 429, 202, 202, 202, 503]
    assert "retry-after" in replies[1].headers and "retry-after" in replies[5].headers
    assert len(waiting_uploads(site)) == 4
    assert api.get("/videos/v5").json()["media"] == "none"
    assert send_form(api, "a")["degraded"] == []  # forms have a queue of their own

    finish(site, claim(site))
    assert send_media(api, "v5", "e").status_code == 202


def test_form_gets_the_other_signals_when_its_queue_is_full(api, site):
    publish(api, "v", "e", ["bread"])
    replies = [send_form(api, user_id) for user_id in "aabcde"]
    assert [reply["degraded"] for reply in replies] == [[], ["video"], [], [], [], ["video"]]
    assert "bread" in names(replies[-1])
    assert len(waiting_uploads(site)) == 4
    assert publish(api, "w", "e", ["rye"], suggestion_id=replies[-1]["id"])["suggestion"] == "failed"


def test_waiting_bytes_are_capped(api, site):
    assert send_media(api, "large", "a", 900).status_code == 202
    assert send_media(api, "more", "b", 200).status_code == 503
    assert send_form(api, "b", 200)["degraded"] == ["video"]
    assert send_form(api, "b", 100)["degraded"] == []
    assert sum(path.stat().st_size for path in waiting_uploads(site)) == 1000


def test_form_gets_the_other_signals_when_uploads_cannot_be_written(api, site):
    shutil.rmtree(site.settings.data_dir / "uploads")
    assert send_media(api, "v", "a").status_code == 503
    reply = send_form(api, "a")
    assert (reply["degraded"], "bread" in names(reply)) == (["video"], True)


def test_stalled_senders_fill_the_places_only_for_a_while(api, site, monkeypatch):
    monkeypatch.setattr(access, "SILENCE_SECONDS", 1)
    publish(api, "v", "a", ["bread"])

    async def stalling():
        yield b"the start"
        await asyncio.Event().wait()

    async def crowd():
        transport = httpx.ASGITransport(api.app)
        async with httpx.AsyncClient(
            transport=transport, base_url="http://test", headers=api.headers
        ) as client:
            sent = [client.put("/videos/v/media", content=stalling()) for _ in range(3)]
            return await asyncio.gather(*sent, client.get("/healthz"))

    assert [reply.status_code for reply in asyncio.run(crowd())] == [408, 408, 503, 200]
    assert api.get("/videos").is_success
    assert not waiting_uploads(site)
