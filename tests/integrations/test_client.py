"""integrations/reeltag-client: against the service, and against a network that fails on cue."""

import asyncio
import inspect
from datetime import UTC, datetime
from uuid import uuid4

import httpx
import pytest
from reeltag_client import AsyncClient, Client, NotFound, Refused, Unavailable, calls

from tests.clips import write_clip
from tests.servers import API_KEY, eventually

SUGGESTION = {"id": "s1", "tags": [], "categories": [], "degraded": [], "pending": [], "a_newer_field": 1}


class Awaiting:
    """The asynchronous client, called as the blocking one is."""

    def __init__(self, *arguments, **options):
        self._open = lambda: AsyncClient(*arguments, **options)

    def __getattr__(self, name):
        async def call(*arguments, **fields):
            async with self._open() as client:
                return await getattr(client, name)(*arguments, **fields)

        return lambda *arguments, **fields: asyncio.run(call(*arguments, **fields))


@pytest.fixture(params=[Client, Awaiting])
def kind(request):
    return request.param


@pytest.fixture
def reeltag(kind, server):
    return kind(server.url, f"{API_KEY}\n")  # as it is read from its file


class Scripted:
    """A client whose requests meet the given outcomes, and whose pauses take no time."""

    def __init__(self, kind, monkeypatch):
        self.requests, self.pauses, self._kind = [], [], kind

        async def pause(seconds):
            self.pauses.append(seconds)

        monkeypatch.setattr("reeltag_client.clients.time.sleep", self.pauses.append)
        monkeypatch.setattr("reeltag_client.clients.asyncio.sleep", pause)

    def meeting(self, *outcomes):
        def answer(request):
            self.requests.append(request)
            if isinstance(outcome := outcomes[len(self.requests) - 1], Exception):
                raise outcome
            return outcome

        return self._kind("http://127.0.0.1/tags", API_KEY, transport=httpx.MockTransport(answer))


@pytest.fixture
def script(kind, monkeypatch):
    return Scripted(kind, monkeypatch)


def test_both_clients_have_every_call():
    public = {name for name, _ in inspect.getmembers(calls, inspect.isgeneratorfunction) if name[0] != "_"}
    assert "suggest" in public
    assert public <= vars(Client).keys() & vars(AsyncClient).keys()


def test_upload_is_suggested_for_published_and_erased(reeltag, tmp_path):
    user, video_id = f"ü/{uuid4().hex}", f"a/b?{uuid4().hex}"
    clip = write_clip(tmp_path / "clip.mp4", [1])
    suggestion = reeltag.suggest(user, title="Pumpernickel", video=clip, tags=["rye", "spelt"], wait=200)
    assert suggestion.complete
    assert "pumpernickel" in [entry.tag.lower() for entry in suggestion.tags]
    assert len(reeltag.change_suggestion(suggestion.id, limit=1).tags) == 1

    day = datetime(2020, 1, 2, tzinfo=UTC)
    stored = reeltag.put_video(
        video_id, user_id=user, tags=["rye"], published_at=day, suggestion_id=suggestion.id
    )
    assert (stored.status, stored.suggestion) == ("created", "attached")
    reeltag.put_media(video_id, clip)
    eventually(lambda: reeltag.get_video(video_id).media == "ready")
    (video,) = reeltag.list_videos(user_id=user).videos
    assert (video.id, video.tags, video.published_at) == (video_id, ["rye"], day)
    assert reeltag.complete_tags(user, "ry")[0] == "rye"
    reeltag.put_subscriptions(user, ["baker"])
    assert reeltag.export_user(user)["subscriptions"] == ["baker"]

    reeltag.delete_user(user)
    with pytest.raises(NotFound, match="no video with this id"):
        reeltag.get_video(video_id)


def test_id_of_dots_names_a_video_and_not_the_path_above(reeltag):
    reeltag.put_video("..", user_id=(user := uuid4().hex))
    assert reeltag.get_video("..").user_id == user
    reeltag.delete_video("..")
    assert not reeltag.list_videos(user_id=user).videos


def test_refusal_is_explained_and_not_repeated(script):
    problem = httpx.Response(
        422, json={"detail": "Why."}, headers={"Content-Type": "application/problem+json"}
    )
    with pytest.raises(Refused, match=r"^Why\.$") as error:
        script.meeting(problem).get_video("v")
    assert (error.value.status, len(script.requests)) == (422, 1)


def test_repeatable_call_outlasts_an_outage(script):
    busy = httpx.Response(503, headers={"Retry-After": "7"})
    script.meeting(httpx.ReadTimeout(""), httpx.Response(502), busy, httpx.Response(204)).delete_video("v")
    assert [request.url.path for request in script.requests] == ["/tags/videos/v"] * 4
    assert all(
        least <= pause <= 1.25 * least for least, pause in zip([0.5, 1, 7], script.pauses, strict=True)
    )


def test_retries_end(script):
    with pytest.raises(Unavailable, match="no answer"):
        script.meeting(*[httpx.ConnectError("")] * 9).token("u")
    assert len(script.requests) == 4


@pytest.mark.parametrize("status", [None, 504])
def test_upload_that_may_have_arrived_is_not_sent_again(script, status):
    outcome = httpx.Response(status) if status else httpx.ReadTimeout("")
    with pytest.raises(Unavailable):
        script.meeting(outcome).suggest("u", video=__file__)
    assert len(script.requests) == 1


def test_upload_that_was_turned_away_is_sent_again_whole(script, tmp_path):
    (file := tmp_path / "clip.mp4").write_bytes(b"all of the file")
    script.meeting(httpx.Response(429), httpx.Response(202, json={"id": "job"})).put_media("v", file)
    assert [b"all of the file" in request.content for request in script.requests] == [True, True]


def test_waits_for_the_media_and_then_for_what_is_pending(script):
    replies = [(202, []), (200, ["speech"]), (200, [])]
    client = script.meeting(*(httpx.Response(s, json=SUGGESTION | {"pending": p}) for s, p in replies))
    assert client.suggest("u").complete
    assert [(request.method, request.url.params.get("wait")) for request in script.requests] == [
        ("POST", None),
        ("GET", "20"),
        ("GET", "20"),
    ]


def test_without_waiting_the_first_reply_says_what_is_pending(script):
    client = script.meeting(httpx.Response(200, json=SUGGESTION | {"pending": ["speech"]}))
    suggestion = client.suggest("u", wait=0)
    assert (suggestion.complete, suggestion.pending) == (False, ["speech"])
