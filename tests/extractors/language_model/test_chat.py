"""One call, against a stand-in that answers as real services do."""

import time
import traceback
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from app.errors import InvalidInput
from app.extractors.language_model.chat import Chat
from app.extractors.language_model.failures import CallFailed
from app.extractors.language_model.reply import tags_in
from app.runtime.settings import Settings
from tests.chat_service import Reply, naming, saying


def failure(settings, **changed):
    with pytest.raises(CallFailed) as caught:
        Chat(settings.model_copy(update=changed)).tags("Title: Bread")
    assert "sk-secret" not in "".join(traceback.format_exception(caught.value))
    return caught.value


@pytest.mark.parametrize(
    ("content", "tags"),
    [
        ('{"tags": ["Rye", "#rye", " oven "]}', ["Rye", "oven"]),
        ('Sure!\n```json\n{"tags": ["rye"]}\n```\nEnjoy.', ["rye"]),
        ('<think>Perhaps {"tags": ["no"]}?</think>{"tags": ["rye"]}', ["rye"]),
        ('Perhaps {"tags": ["no"]}?</think>I cannot say.', None),
        ('<think>Perhaps {"tags": ["no"]}', None),
        ('You want {"tags": ["…"]}, so: {"tags": ["rye, oven"]}', ["rye", "oven"]),
        ('{"tags": [1, null, {"a": 1}, "a\\u0000b", "\\ud800x", "<b>x</b>", "c++"]}', ["c++"]),
        ('{"tags": ["this is a whole sentence on what the video shows"]}', None),
        ('{"tags": []}', []),
        ('{"tags": ["rye", "ov', None),
        ("Good tags would be rye, bread and baking.", None),
        pytest.param('{"tags": ' + "[" * 50_000, None, id="nested"),
    ],
)
def test_only_a_whole_list_of_tags_is_taken_from_a_reply(content, tags):
    assert tags_in(content) == tags


@given(st.text())
def test_any_reply_gives_short_tags_that_can_be_stored(text):
    for tag in tags_in(f'{{"tags": ["x", "{text}"]}}') or ():
        assert 0 < len(tag) <= 60 and b"\0" not in tag.encode()


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_call_names_the_model_and_bears_the_key(settings, service, path):
    url = SecretStr(service.url.removesuffix("/v1") + path)
    assert Chat(settings.model_copy(update={"llm_url": url})).tags("Title: Bread") == ["sourdough", "baking"]
    [sent] = service.requests
    assert (sent["path"], sent["model"], sent["key"]) == (
        "/v1/chat/completions",
        "small",
        "Bearer sk-secret-key",
    )


def test_service_that_refuses_the_options_is_asked_without_them(settings, service):
    service.reply = lambda request: Reply(b"", 400) if "response_format" in request else naming("rye")
    chat = Chat(settings)
    assert [chat.tags("Title: Bread"), chat.tags("Title: Cake")] == [["rye"], ["rye"]]
    assert ["temperature" in request for request in service.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (saying("I would tag it with bread."), "unreadable"),
        (saying(None), "unreadable"),
        (Reply(b"<html>"), "unreadable"),
        (Reply(b"[]"), "unreadable"),
        (Reply(naming("rye").body + b" " * (1 << 20)), "unreadable"),
        (Reply(b"Wrong key: sk-secret-key", 401), "refused"),
        (Reply(b"", 500), "refused"),
        (Reply(b"", 307, [("Location", "/elsewhere")]), "refused"),
    ],
)
def test_bad_reply_fails_after_one_call(settings, service, reply, outcome):
    service.reply = reply
    assert (failure(settings).outcome, len(service.requests)) == (outcome, 1)


def test_retry_after_is_read_as_seconds_or_as_a_date(settings, service):
    date = formatdate(time.time() + 1_000, usegmt=True)
    for header, seconds in (("120", 120), (date, 1_000), ("soon", 10), ("9" * 30, 3600)):
        service.reply = Reply(b"", 429, [("Retry-After", header)])
        assert failure(settings).pause == pytest.approx(seconds, rel=0.1)


def test_reply_that_never_ends_times_out(settings, service):
    service.reply = Reply(iter(lambda: time.sleep(0.02) or b" ", None))
    assert failure(settings, llm_timeout_seconds=0.2).outcome == "timed-out"


def test_service_that_is_down_is_unreachable(settings, service):
    service.__exit__()
    assert failure(settings).outcome == "unreachable"


@pytest.mark.parametrize(
    ("name", "value"), [("URL", "sk-secret:80/v1"), ("URL", "http://sk-secret:x"), ("KEY", "sk-secret\nx")]
)
def test_wrong_setting_is_named_without_its_value(monkeypatch, name, value):
    monkeypatch.setenv(f"REELTAG_LLM_{name}", value)
    with pytest.raises(InvalidInput, match=f"REELTAG_LLM_{name}") as caught:
        Settings.from_environment()
    assert "sk-secret" not in str(caught.value)
