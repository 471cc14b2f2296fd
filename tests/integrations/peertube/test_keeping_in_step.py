"""What the plugin tells reeltag."""

import pytest

from tests.calls import publish, suggest
from tests.servers import API_KEY, free_port


def export(host, user):
    return host.reeltag.client.get(f"/users/{user}/export").text


def test_video_comes_in_with_its_smallest_sharp_file_and_follows_edits(host, user, file):
    others = [{"path": "/missing", "resolution": lines} for lines in (0, 240, 1080)]
    uuid = host.add_video(
        user, ["rye", "l'été"], [*others, file], name="Bread", originallyPublishedAt="1750-01-01"
    )
    video = host.stored(uuid, user_id=user, channel=f"{user}_channel", title="Bread", media="ready")
    assert (video["tags"], video["visibility"]) == (["rye", "l'été"], "public")
    assert video["keyframes"][0] is not None

    host.sql("UPDATE video SET description = 'With seeds', privacy = 3 WHERE uuid = %s", uuid)
    host.stored(uuid, description="With seeds", visibility="private")
    host.sql("DELETE FROM video WHERE uuid = %s", uuid)
    host.erased(uuid)


@pytest.mark.parametrize(
    ("columns", "visibility"),
    [
        ({"privacy": 2}, "unlisted"),
        ({"privacy": 4}, "internal"),
        ({"privacy": 5}, "password protected"),
        ({"privacy": 9}, "restricted"),
        ({"nsfw": True}, "sensitive"),
        ({"state": 2}, "unpublished"),
        ({"state": 2, "waitTranscoding": False}, "public"),
    ],
)
def test_only_what_everyone_may_watch_is_public(host, user, columns, visibility):
    assert host.stored(host.add_video(user, **columns))["visibility"] == visibility


def test_blocks_hide_a_video_until_they_are_lifted(host, user):
    uuid = host.add_video(user)
    account = f"""account.id FROM account JOIN "user" u ON u.id = "userId" WHERE username = '{user}'"""
    for block, lift in [
        (f'INSERT INTO "videoBlacklist" VALUES ({host.id_of(uuid)})', 'DELETE FROM "videoBlacklist"'),
        (
            f'INSERT INTO "accountBlocklist" SELECT 1, {account}',
            'UPDATE "accountBlocklist" SET "accountId" = 2',
        ),
        (f"""UPDATE "user" SET blocked = username = '{user}'""", 'UPDATE "user" SET blocked = false'),
    ]:
        host.sql(block)
        host.stored(uuid, visibility="blocked")
        host.sql(lift)
        host.stored(uuid, visibility="public")


def test_unreadable_file_holds_up_no_other_and_a_private_remote_one_gives_its_thumbnail(host, user):
    remote = host.add_video(user, files=[{"url": f"{host.url}/forbidden", "resolution": 720}])
    lost = host.add_video(user, files=[{"path": "/missing", "resolution": 720}])
    assert host.stored(remote, media="ready")["keyframes"] == [None]
    assert host.stored(lost)["media"] == "none"


def test_captions_in_the_videos_language_are_handed_over_and_taken_back(host, user):
    uuid = host.add_video(user, language="de")
    for language, words in [("en", "sourdough"), ("de", "Sauerteig"), ("bucket", "Roggen")]:
        (host.data_dir / f"{language}.vtt").write_text(f"WEBVTT\n\n00:00.000 --> 00:01.000\n{words}\n")
        host.insert("videoCaption", videoId=host.id_of(uuid), language=language, filename=f"{language}.vtt")
    host.until(lambda: "Sauerteig" in export(host, user))
    host.sql('UPDATE "videoCaption" SET storage = 1, "updatedAt" = now()')
    host.until(lambda: "Roggen" in export(host, user))
    host.sql('DELETE FROM "videoCaption"')
    host.until(lambda: "Roggen" not in export(host, user))


def test_saved_form_tells_what_was_taken_and_a_moderators_suggestion_does_no_harm(host, user):
    uuid = host.add_video(user, ["kayak"])
    for suggested_to in ("moderator", user):
        host.sql("UPDATE video SET name = %s WHERE uuid = %s", suggested_to, uuid)
        suggestion = suggest(host.reeltag.client, suggested_to, title="Kayak")["id"]
        host.fire(
            "video.updated", video={"uuid": uuid}, body={"pluginData": {"reeltag-suggestion": suggestion}}
        )
        host.stored(uuid, title=suggested_to)
    host.until(lambda: host.reeltag.client.get(f"/users/{user}/profile").json()["acceptance_rate"])


def test_it_catches_up_after_both_were_down_and_touches_no_other_video(host, user):
    leaver = host.add_user()
    hidden, deleted, lost, left = (host.add_video(owner) for owner in (user, user, user, leaver))
    federated = host.add_video(user, remote=True)
    publish(host.reeltag.client, "from-elsewhere", user, ["rye"])
    host.reeltag.client.put(f"/users/{leaver}/pinned/secret").raise_for_status()
    host.stored(hidden)

    host.configure(f"http://127.0.0.1:{free_port()}", API_KEY)
    host.sql("UPDATE video SET privacy = 3 WHERE uuid = %s", hidden)
    host.sql('DELETE FROM "user" WHERE username = %s', leaver)
    host.until(lambda: "reeltag gives no answer" in host.log.read_text())
    host.kill()
    host.sql("DELETE FROM video WHERE uuid = %s", deleted)
    namesakes = host.add_video(host.add_user(leaver))
    host.reeltag.client.delete(f"/videos/{lost}")
    host.start()

    host.stored(hidden, visibility="private")
    host.stored(lost)
    host.stored(namesakes, user_id=leaver)
    host.stored("from-elsewhere")
    for uuid in (deleted, left, federated):
        host.erased(uuid)
    assert "secret" not in export(host, leaver)


def test_what_an_older_backup_brings_back_is_corrected(host, user):
    hidden, deleted = host.add_video(user, privacy=3), host.add_video(user)
    host.stored(hidden)
    host.sql("DELETE FROM video WHERE uuid = %s", deleted)
    host.erased(deleted)
    for uuid in (hidden, deleted):
        publish(host.reeltag.client, uuid, user, [])
    host.configure(f" {host.reeltag.url}/ ", f"{API_KEY}\n")
    host.stored(hidden, visibility="private")
    host.erased(deleted)


def test_wrong_settings_are_named_in_the_log(host):
    host.configure(host.reeltag.url, "wrong")
    host.until(lambda: "refuses the API key" in host.log.read_text())
    host.configure("localhost:8000", API_KEY)
    host.until(lambda: "with http://" in host.log.read_text())
    host.configure(host.reeltag.url, API_KEY)
