from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from app.errors import NotFound
from app.records import VideoRecord
from app.service import videos
from app.storage import changes, schema
from app.storage.changes import Change
from tests.stored import claim, count, finish, give_keyframe, put, upload, waiting_uploads


def in_minutes(minutes):
    return datetime.now(UTC) + timedelta(minutes=minutes)


def video(site, video_id="v"):
    return videos.describe(site, video_id).video


def test_omitted_fields_are_kept_and_a_repeat_changes_nothing(either_site):
    site = either_site
    assert put(site, "v", tags=["हिन्दी", "c++"], title='"; DROP 🎬') == "created"
    assert put(site, "v", tags=["हिन्दी", "c++"]) == "unchanged"
    assert videos.publish(site, VideoRecord(id="v", channel="main")).outcome == "updated"
    assert (video(site).tags, video(site).title, video(site).channel) == (
        ["हिन्दी", "c++"],
        '"; DROP 🎬',
        "main",
    )


def test_write_older_than_the_stored_state_is_ignored(either_site):
    put(either_site, "v", tags=["new"], updated_at=in_minutes(-1))
    assert put(either_site, "v", tags=["old"], updated_at=in_minutes(-2)) == "ignored"
    assert video(either_site).tags == ["new"]


@pytest.mark.parametrize("minutes", [-1, 5], ids=["in time", "platform's clock ahead"])
def test_write_that_is_replayed_after_a_deletion_is_ignored(either_site, minutes):
    put(either_site, "v", updated_at=(stamp := in_minutes(minutes)))
    videos.erase(either_site, "v")
    assert put(either_site, "v", updated_at=stamp) == "ignored"
    assert put(either_site, "v", updated_at=in_minutes(10)) == "created"


def test_late_write_brings_back_neither_an_unseen_video_nor_an_erased_user(either_site):
    site, stamp = either_site, in_minutes(-1)
    put(site, "moved", "other", updated_at=in_minutes(-2))
    videos.erase(site, "never stored")
    videos.erase_user(site, "gone")
    assert put(site, "never stored", updated_at=stamp) == "ignored"
    assert put(site, "theirs", "gone", updated_at=stamp) == "ignored"
    assert put(site, "moved", "gone", updated_at=stamp) == "ignored"


def test_concurrent_writes_leave_the_newest_and_a_log_without_gaps(either_site):
    site, began = either_site, in_minutes(-10)

    def write(number):
        put(site, "contested", tags=[str(number)], updated_at=began + timedelta(seconds=number))
        put(site, f"own {number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [number * 7 % 40 for number in range(40)]))
    assert video(site, "contested").tags == ["39"]
    with site.database.read() as connection:
        assert changes.position(connection).revision == 80
        assert len(changes.between(connection, 0, 80, [Change.VIDEOS])[Change.VIDEOS]) == 41


def test_pages_follow_code_points_on_either_database(either_site):
    ids = ["B", "a", "_", "é", "Z", "10", "9"]
    for video_id in ids:
        put(either_site, video_id)
    assert [found.video.id for found in videos.page(either_site, None, "", 10)] == sorted(ids)


def test_reader_sees_one_moment(either_site):
    with either_site.database.read() as connection:
        before = changes.position(connection)
        put(either_site, "v")
        assert changes.position(connection) == before


def test_replaced_media_leaves_no_asset_and_no_upload(either_site):
    site = either_site
    put(site, "v")
    give_keyframe(site, "v", b"first")
    videos.read_media_later(site, "v", upload(site, b"second"))
    videos.read_media_later(site, "v", upload(site, b"third"))
    assert [path.read_bytes() for path in waiting_uploads(site)] == [b"third"]
    assert videos.keyframe(site, "v", 0) == b"first"

    finish(site, claim(site), b"third")
    assert videos.keyframe(site, "v", 0) == b"third"
    assert (count(site, schema.assets), claim(site)) == (1, None)


def test_media_for_a_deleted_video_stores_nothing(either_site):
    with pytest.raises(NotFound):
        videos.read_media_later(either_site, "missing", upload(either_site))
    assert count(either_site, schema.assets) == count(either_site, schema.jobs) == 0
