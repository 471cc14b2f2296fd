"""What was hidden, corrected or erased stays so, whatever is sent again and whatever its date."""

import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

from app.records import Subscription, VideoRecord
from app.service import users, videos
from app.service.imports import Import
from app.storage import assets, schema
from tests.calls import names, publish, quiet, suggest
from tests.stored import claim, count, finish, give_keyframe, put, rows, text_of, travel

FAR = "2099-01-01T00:00:00Z"


def in_minutes(minutes):
    return datetime.now(UTC) + timedelta(minutes=minutes)


def video(site, video_id="v"):
    return videos.describe(site, video_id).video


def imported(site, *records, visibility=None):
    (job := Import(site, print, quiet, visibility)).add(records)
    return +job.summary


def row(video_id="v", user_id="u", tags=("old",), **fields):
    return VideoRecord(id=video_id, user_id=user_id, tags=list(tags), **fields)


@pytest.mark.parametrize("minutes", [None, -60, 60, 40_000_000])
@pytest.mark.parametrize("stated", [None, "public"])
def test_repeated_import_changes_nothing(either_site, minutes, stated):
    site, fields = either_site, {"visibility": stated, "updated_at": minutes and in_minutes(minutes)}
    file = [row(name, **fields) for name in ("hidden", "corrected", "deleted", "moved")]
    file += [row("theirs", "gone", **fields), row("shown", **fields | {"visibility": "private"})]
    file += [Subscription(user_id=a, channel_id=b) for a, b in [("gone", "u"), ("u", "gone"), ("u", "dull")]]
    imported(site, *file, visibility="public")
    for name, change in {
        "hidden": {"visibility": "private"},
        "shown": {"visibility": "public"},
        "corrected": {"tags": ["new"]},
        "moved": {"user_id": "heir"},
    }.items():
        videos.publish(site, VideoRecord(id=name, **change))
    videos.erase(site, "deleted")
    videos.erase_user(site, "gone")
    users.subscribe(site, "u", [])
    before = [found.video.record() for found in videos.page(site, None, "", 10)]
    assert imported(site, *file, visibility="public") == {"unchanged": 4, "ignored": 5}
    assert [found.video.record() for found in videos.page(site, None, "", 10)] == before
    assert count(site, schema.subscriptions) == 0


def test_edited_file_changes_only_what_was_edited_and_opens_nothing(site):
    imported(site, row(title="first"))
    put(site, "v", tags=["corrected"], visibility="private")
    assert imported(site, row(title="second", visibility="public")) == {"updated": 1}
    assert (video(site).title, video(site).tags, video(site).visibility) == (
        "second",
        ["corrected"],
        "private",
    )
    imported(site, row(tags=["reviewed"], visibility="public", updated_at=in_minutes(1)))
    assert (video(site).tags, video(site).visibility) == (["reviewed"], "public")


def test_visibility_option_hides_but_never_opens(site):
    imported(site, row(), visibility="public")
    for option in ("private", "public"):
        imported(site, row(), visibility=option)
        assert video(site).visibility == "private"


def test_import_leaves_keyframes_that_were_sent(site, tmp_path):
    put(site, "v")
    give_keyframe(site, "v", b"sent")
    (path := tmp_path / "still.jpg").touch()
    (job := Import(site, pytest.fail, quiet)).add([row(media=path)])
    job.read_media()
    assert videos.keyframe(site, "v", 0) == b"sent"


@pytest.mark.parametrize("first", [None, FAR, 0, 600])
@pytest.mark.parametrize("hidden", [None, 0, -600])
def test_no_clock_keeps_a_video_visible(site, first, hidden):
    first, hidden = (
        in_minutes(at).replace(microsecond=0) if isinstance(at, int) else at for at in (first, hidden)
    )
    put(site, "v", updated_at=first)
    assert put(site, "v", visibility="private", updated_at=hidden) == "updated"
    if first:
        assert put(site, "v", updated_at=first) == "ignored"
    assert video(site).visibility == "private"
    assert put(site, "v", updated_at=in_minutes(601)) == "updated"
    assert video(site).visibility == "public"


def test_date_in_the_far_future_blocks_no_later_write(site):
    put(site, "v", updated_at=FAR)
    assert put(site, "v", tags=["new"], updated_at=in_minutes(0).replace(microsecond=0)) == "updated"


@pytest.mark.parametrize("minutes", [5, 40_000_000])
def test_retried_deletion_still_holds_off_a_replay(either_site, minutes):
    put(either_site, "v", updated_at=(stamp := in_minutes(minutes)))
    for _ in range(2):
        videos.erase(either_site, "v")
    assert put(either_site, "v", updated_at=stamp) == "ignored"


def test_video_dated_in_the_future_does_not_stay_the_newest(api, site, monkeypatch):
    publish(api, "early", "u", ["early"], published_at=FAR)
    travel(monkeypatch, 60)
    publish(api, "late", "u", ["late"])
    assert publish(api, "early", "u", ["early"], published_at=FAR)["status"] == "unchanged"
    assert video(site, "early").published_at < video(site, "late").published_at
    assert api.get("/videos/early").json()["published_at"] == FAR


@pytest.mark.parametrize(("stored", "asked"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_both_forms_of_an_accent_are_one_id(api, site, stored, asked):
    stored, asked = (unicodedata.normalize(form, "José") for form in (stored, asked))
    imported(site, row(stored, stored), row("other", stored))
    assert len(api.get("/videos", params={"user_id": asked}).json()["videos"]) == 2
    api.delete(f"/videos/{asked}").raise_for_status()
    assert count(site, schema.videos) == 1
    api.delete(f"/users/{asked}").raise_for_status()
    assert count(site, schema.videos) == 0


def test_deleted_video_leaves_no_text_or_picture_in_its_forms_earlier_suggestions(api, site):
    suggest(api, "u", title="Zelda's wedd", description="zelda's story")
    for _ in range(2):
        last = suggest(api, "u", {"frames": b"picture"}, title="Zelda's wedding")
        finish(site, claim(site, "uploads"))
    suggest(api, "u", title="Another form")
    publish(api, "v", "u", ["party"], title="Renamed", suggestion_id=last["id"])
    api.delete("/videos/v").raise_for_status()
    kept = text_of(site, schema.suggestions)
    assert "zelda" not in kept.lower() and "Another form" in kept
    assert rows(site, schema.keyframes) == []


def test_no_codebook_sees_private_keyframes(site):
    for visibility in ("public", "private", "unlisted"):
        put(site, visibility, visibility=visibility)
        give_keyframe(site, visibility, visibility.encode())
    with site.database.read() as connection:
        assert [keyframe.jpeg for keyframe in assets.sample_keyframes(connection, 9)] == [b"public"]
        assert assets.count_keyframes(connection) == 1


@pytest.mark.parametrize("field", ["title", "description", "tags"])
def test_guess_at_an_unstated_videos_words_changes_no_reply(api, field):
    def guessed():
        return [
            suggest(api, "guesser", title=text, description=text)["tags"]
            for text in ("zanzibar", "zanzibar loaf")
        ]

    def store(word):
        text = {"tags": ["bread", word]} if field == "tags" else {field: f"{word} loaf"}
        publish(api, "secret", "a", **{"tags": ["bread"], "title": "loaf"} | text, visibility=None)

    for user in "abc":
        publish(api, user, user, ["bread"], None, title="loaf")
    store("timbuktu")
    wrong = guessed()
    store("zanzibar")
    assert guessed() == wrong
    reply = suggest(api, "guesser", title="loaf")
    assert any("similar text" in reason for reason in reply["tags"][names(reply).index("bread")]["reasons"])
