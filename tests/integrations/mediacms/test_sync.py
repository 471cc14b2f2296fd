"""What reeltag hears of the changes in MediaCMS, and the accepted tags that come back."""

from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import override_settings
from reeltag_client import NotFound

from tests.clips import write_clip
from tests.servers import ADMIN, eventually


def test_upload_reaches_reeltag_with_its_file_and_captions(cms):
    write_clip(cms.folder / "upload.mp4", [1])
    (cms.folder / "upload.vtt").write_text("\ufeffWEBVTT\n\n00:00.000 --> 00:01.000\nKnead the dough.\n")
    media = cms.upload(["rye"], media_file="upload.mp4", description="Dark bread")
    media.subtitles.create(subtitle_file="upload.vtt")
    cms.work()
    eventually(lambda: cms.stored(media).media == "ready")
    stored = cms.stored(media)
    assert (stored.user_id, stored.tags, stored.visibility) == (str(cms.owner.pk), ["rye"], "public")
    assert (stored.title, stored.description, stored.published_at) == (
        "Pumpernickel",
        "Dark bread",
        media.add_date,
    )
    assert "Knead the dough." in str(cms.reeltag.export_user(stored.user_id))
    assert not cms.changes.exists()


def test_file_is_sent_again_only_when_it_has_changed(cms):
    from mediacms_reeltag import tasks

    write_clip(cms.folder / "trimmed.mp4", [1])
    media = cms.upload(media_file="trimmed.mp4")
    cms.work()
    media.save()
    tasks.send_changes()
    assert not cms.changes.exists()
    write_clip(cms.folder / "trimmed.mp4", [2, 3])
    media.save()
    tasks.send_changes()
    assert [change.kind for change in cms.changes.all()] == ["file"]


@pytest.mark.parametrize("hiding", [{"state": "private"}, {"state": "unlisted"}, {"is_reviewed": False}])
def test_hiding_and_showing_again_follow(cms, hiding):
    media = cms.upload(description="x" * 200_000, add_date=datetime(1650, 1, 1, tzinfo=UTC))
    for fields, is_public in ({}, True), (hiding, False), ({"state": "public", "is_reviewed": True}, True):
        vars(media).update(fields)
        media.save()
        cms.work()
        assert (cms.stored(media).visibility == "public") == is_public


def test_renamed_and_deleted_tags_follow(cms):
    media = cms.upload(["misspeled", "doomed"])
    cms.work()
    tag = media.tags.get(title="misspeled")
    tag.title = "misspelled"
    tag.save()
    cms.work()
    assert set(cms.stored(media).tags) == {"misspelled", "doomed"}
    media.tags.get(title="doomed").delete()
    cms.work()
    assert cms.stored(media).tags == ["misspelled"]


def test_deleted_user_is_erased(cms):
    media, user_id = cms.upload(), str(cms.owner.pk)
    cms.work()
    cms.reeltag.put_subscriptions(user_id, ["baker"])
    cms.owner.delete()
    cms.work()
    assert not cms.reeltag.export_user(user_id)["subscriptions"]
    with pytest.raises(NotFound):
        cms.stored(media)


@pytest.mark.parametrize("fault", ["outage", "wrong key"])
def test_it_catches_up(cms, outage, fault):
    hidden, deleted = cms.upload(), cms.upload()
    cms.work()
    with outage if fault == "outage" else override_settings(REELTAG_API_KEY="mistyped"):
        hidden.state = "private"
        hidden.save()
        deleted.delete()
        new = cms.upload()
        cms.work()
    assert cms.stored(hidden).visibility == "public"
    cms.work()
    stored = cms.reeltag.list_videos(user_id=str(cms.owner.pk)).videos
    assert {video.id: video.visibility for video in stored} == {
        hidden.uid.hex: "private",
        new.uid.hex: "public",
    }


def test_upload_succeeds_before_the_app_has_its_tables(cms):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE mediacms_reeltag_change RENAME TO absent")
        try:
            assert cms.upload(["rye"]).tags.count() == 1
        finally:
            cursor.execute("ALTER TABLE absent RENAME TO mediacms_reeltag_change")


def test_command_brings_in_what_happened_while_the_app_was_off(cms, outage):
    gone = cms.upload()
    cms.work()
    gone.delete()
    old = cms.upload(["rye"])
    cms.changes.all().delete()
    with outage, pytest.raises(CommandError, match="gave no answer"):
        call_command("reeltag_sync")
    call_command("reeltag_sync", stdout=StringIO())
    assert [video.id for video in cms.reeltag.list_videos(user_id=str(cms.owner.pk)).videos] == [old.uid.hex]


def test_accepted_tags_are_added_once_and_none_is_removed(cms, server):
    media = cms.upload(["Loaf"])
    cms.work()
    media.tags.create(title="Added since")
    decision = {"tags": ["added SINCE", "crust", "half-baked"]}
    server.client.post(f"/admin/catalogue/videos/{media.uid.hex}/accept", json=decision, headers=ADMIN)
    cms.work()
    assert sorted(cms.stored(media).tags) == ["Added since", "Loaf", "crust"]
    assert media.tags.get(title="crust").user is None

    media.tags.remove(media.tags.get(title="crust"))
    cms.work()
    assert sorted(tag.title for tag in media.tags.all()) == ["Added since", "Loaf"]


def test_catching_up_is_scheduled_and_the_migration_is_whole(cms, celery):
    assert set(celery.conf.beat_schedule) == {"reeltag_send_changes", "reeltag_apply_accepted_tags"}
    call_command("makemigrations", "mediacms_reeltag", check=True, dry_run=True, verbosity=0)
