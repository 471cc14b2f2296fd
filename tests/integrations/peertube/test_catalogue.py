"""Tags from the review page."""

from tests.calls import publish
from tests.servers import ADMIN


def test_accepted_tags_are_added_as_far_as_they_fit_and_only_once(host, user):
    client = host.reeltag.client
    empty, crowded = host.add_video(user), host.add_video(user, ["Rye", "b1", "b2"])
    publish(client, "of-another-site", user, [])
    host.stored(empty)
    tags = ["x", "y" * 31, "rye", "it's $1", "🍞" * 30, "oven"]
    for video in (empty, crowded, "of-another-site"):
        client.post(
            f"/admin/catalogue/videos/{video}/accept", json={"tags": tags}, headers=ADMIN
        ).raise_for_status()

    def undelivered():
        return [video["id"] for video in client.get("/catalogue/accepted").json()["videos"]]

    host.until(lambda: undelivered() == ["of-another-site"])
    assert host.tags(empty) == set(host.stored(empty)["tags"]) == set(tags[2:])
    assert host.tags(crowded) == {"Rye", "b1", "b2", "it's $1", "🍞" * 30}

    host.sql('DELETE FROM "videoTag" WHERE "videoId" = %s', host.id_of(empty))
    host.stored(empty, tags=[])
    assert undelivered() == ["of-another-site"]
