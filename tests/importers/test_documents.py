import gzip
import json
from datetime import UTC, datetime

import pytest

from app.errors import InvalidInput
from app.importers import files
from app.importers.source import BadRow, Options, read
from app.records import Subscription, VideoRecord

VIDEO = {"id": "v1", "user_id": "ana", "tags": ["café", "a, b"]}


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def test_every_field_of_the_import_format_is_read(load, tmp_path):
    (tmp_path / "clip.mp4").touch()
    fields = VIDEO | {
        "title": "T",
        "description": "D",
        "channel": "c",
        "concept": "k",
        "visibility": "private",
    }
    dates = {"published_at": "2024-01-31T12:00:00+02:00", "updated_at": 1_710_000_000}
    assert load("a.jsonl", lines(fields | dates | {"media": "clip.mp4"})) == [
        VideoRecord(
            **fields,
            published_at=datetime(2024, 1, 31, 10, tzinfo=UTC),
            updated_at=datetime(2024, 3, 9, 16, tzinfo=UTC),
            media=tmp_path / "clip.mp4",
        )
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(lines(VIDEO, VIDEO).encode())),
        ("unnamed", gzip.compress(lines(VIDEO, VIDEO).encode())),
        ("a.JSONL", f"\ufeff{lines(VIDEO)}\n  \n\ufeff{lines(VIDEO)}".replace("\n", "\r\n")),
        ("a.json", json.dumps([VIDEO, VIDEO], indent=2)),
        ("a.json", json.dumps(VIDEO, indent=2) * 2),
    ],
    ids=["gzipped", "no suffix", "joined on Windows", "array", "indented"],
)
def test_json_is_read_however_it_is_packed(load, name, content):
    assert load(name, content) == [VideoRecord(**VIDEO)] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "v2", "user', "not JSON"),
        (b"7", "not a JSON object"),
        (b'{"id": "v2", "user_id": "ana"}', "no tags"),
        (b'{"id": "v2", "tags": []}', "--user"),
        (b'{"id": "v2", "user_id": "ana", "tags": "a, b"}', "tags: "),
        (b'{"id": "v2", "user_id": "ana", "tags": [], "published_at": "01/02/2024"}', "--date-order"),
        (b'{"id": "v2", "user_id": "ana", "tags": ["caf\xe9"]}', "--encoding"),
        (b"[" * 100_000, "not JSON"),
        (b"x" * (files.MAX_LINE * 2 + 9), "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_line_is_named_and_the_others_go_in(load, line, cause):
    good = lines(VIDEO).encode()
    first, bad, last = load("a.jsonl", good + line + b"\n" + good)
    assert first == last == VideoRecord(**VIDEO)
    assert bad.where.endswith("a.jsonl, line 2")
    assert cause in bad.cause


@pytest.mark.parametrize("privacy", [{"privacy": "Private"}, {"is_private": True}, {"Public": False}])
def test_privacy_under_another_key_is_kept(load, privacy):
    assert load("a.jsonl", lines(VIDEO | privacy))[0].visibility == "private"


def test_key_that_may_hold_privacy_is_never_ignored_silently(load):
    content = lines(VIDEO | {"who": "staff"}, VIDEO | {"who": "Private"})
    assert "visibility=who" in load("a.jsonl", content)[1].cause
    assert load("a.jsonl", content, columns={"visibility": "who"})[1].visibility == "private"
    assert load("a.jsonl", content, columns={"visibility": ""})[1].visibility is None


def test_subscriptions_may_stand_among_videos(load):
    follows = {"user_id": "ana", "channel_id": "ben"}
    assert load("a.jsonl", lines(VIDEO, follows)) == [VideoRecord(**VIDEO), Subscription(**follows)]


@pytest.mark.parametrize(
    "media", ["gone.mp4", "../other.mp4", "link.mp4", "loop.mp4", ".", "a\0b", "x" * 999]
)
def test_media_missing_or_outside_the_folder_costs_only_the_media(load, tmp_path, media):
    (tmp_path / "export").mkdir()
    (tmp_path / "other.mp4").touch()
    (tmp_path / "export/link.mp4").symlink_to(tmp_path / "other.mp4")
    (tmp_path / "export/loop.mp4").symlink_to("loop.mp4")
    video, bad = load("export/a.jsonl", lines(VIDEO | {"media": media}))
    assert video == VideoRecord(**VIDEO)
    assert bad.cause.startswith("media: ")


def test_media_is_absolute_when_the_source_is_relative(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips/a.mp4").touch()
    (tmp_path / "a.jsonl").write_text(lines(VIDEO | {"media": "clips\\a.mp4"}), "utf-8")
    assert next(read("a.jsonl", Options())).media == tmp_path / "clips/a.mp4"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(lines(*[VIDEO] * 50).encode())[:-12], "cut short"),
        (gzip.compress(lines(VIDEO).encode() + b"\n" * (files.FREE_EXPANSION + 1), 4), "unpacks to more"),
        (lines(VIDEO).encode("utf-16"), "--encoding"),
        (lines({"id": "v", "tags": []}) * 5_000, "--user"),
        (json.dumps([VIDEO], indent=1)[:-5], "not JSON"),
        ("[" + "[]," * 5_000_000 + "[]]", "opening brackets"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_unreadable_file_is_refused_before_its_first_row(tmp_path, content, cause):
    path = tmp_path / "a.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InvalidInput, match=cause):
        next(read(str(path), Options()))


def test_missing_file_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="no such file"):
        next(read(str(tmp_path / "gone.csv"), Options()))


def youtube_video(name, **more):
    snippet = {"channelId": "UC1", "title": "T", "publishedAt": "2024-01-31T10:00:00Z", "tags": ["x"]}
    return {"kind": "youtube#video", "id": name, "snippet": snippet, **more}


def test_youtube_reply_keeps_privacy_and_leaves_it_unstated_when_absent(load):
    items = [
        youtube_video("a", status={"privacyStatus": "unlisted"}),
        youtube_video("b"),
        {"kind": "youtube#video"},
    ]
    reply = json.dumps({"kind": "youtube#videoListResponse", "items": items}, indent=1)
    unlisted, unstated, bare = load("reply.json", reply)
    assert unlisted == VideoRecord(
        id="a", user_id="UC1", tags=["x"], title="T", published_at="2024-01-31T10:00Z", visibility="unlisted"
    )
    assert unstated.visibility is None
    assert isinstance(bare, BadRow)
    assert bare.where.endswith("item 3")


def test_user_option_owns_the_channels_of_a_source_without_accounts(load):
    [video] = load("reply.json", lines({"items": [youtube_video("a")]}), user="ana")
    assert (video.user_id, video.channel) == ("ana", "UC1")


def test_youtube_subscriptions_are_read(load):
    item = {
        "kind": "youtube#subscription",
        "snippet": {"channelId": "UC1", "resourceId": {"channelId": "UC2"}},
    }
    assert load("reply.json", lines({"items": [item]})) == [Subscription(user_id="UC1", channel_id="UC2")]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"items": [youtube_video("a", kind="youtube#searchResult")]}, "videos.list"),
        ({"error": {"code": 403, "message": "quota exceeded"}}, "quota exceeded"),
        ({"total": 1, "data": [{"uuid": "u", "account": {"name": "ana"}}]}, "by its URL"),
    ],
)
def test_reply_without_tags_is_refused(load, reply, cause):
    with pytest.raises(InvalidInput, match=cause):
        load("reply.json", lines(reply))


def test_nan_is_a_gap_and_not_a_name(load):
    gap = float("nan")
    gaps = dict.fromkeys(["title", "published_at", "channel"], gap)
    video, ownerless = load("a.jsonl", lines(VIDEO | gaps, VIDEO | {"user_id": gap}))
    assert video == VideoRecord(**VIDEO)
    assert "names no account" in ownerless.cause
