"""What schema 0002 could hold, and later ones cannot."""

import time
from datetime import UTC, datetime

import pytest
from sqlalchemy import MetaData

from app.records import VideoRecord
from app.storage import schema, videos, writing
from app.storage.database import Database
from app.storage.keys import digest
from app.storage.merging import Bulk
from app.storage.migrate import migrate, upgrade

COMPOSED, DECOMPOSED, FAR = "Jos\u00e9", "Jose\u0301", 4e9


@pytest.fixture(params=["sqlite", "postgresql"])
def migrated(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    database = Database(
        f"sqlite:///{tmp_path}/db" if is_sqlite else request.getfixturevalue("postgres").new_database()
    )
    video = {"user_id": DECOMPOSED, "tags": ["corrected"], "published_at": 1.0, "updated_at": 2.0}
    counts = {"at": 1, "shown": [], "taken": [], "shown_count": 0, "taken_count": 0}
    with database.write_alone() as connection:
        upgrade(connection, "0002")
        (old := MetaData()).reflect(connection)
        for table, row in [
            ("reels", {"id": "r", "user_id": DECOMPOSED, "created_at": 1}),
            ("videos", video | {"id": DECOMPOSED, "visibility": "public"}),
            (
                "videos",
                video
                | {"id": COMPOSED, "tags": [], "updated_at": None, "visibility": "private", "title": "t"},
            ),
            (
                "videos",
                video | {"id": f"{DECOMPOSED} 2", "published_at": FAR, "updated_at": FAR, "reel_id": "r"},
            ),
            ("feedback", {"video_id": f"{DECOMPOSED} 2", "user_id": DECOMPOSED} | counts),
            *(("subscriptions", {"user_id": user, "channel_id": "c"}) for user in (COMPOSED, DECOMPOSED)),
            ("subscriptions", {"user_id": DECOMPOSED, "channel_id": "d"}),
            ("erasures", {"digest": digest(f"video:{DECOMPOSED} 3"), "at": time.time()}),
        ]:
            connection.execute(old.tables[table].insert(), row)
    migrate(database)
    with database.revise() as connection:
        yield connection
    database.close()


def test_ids_are_composed_and_twins_merged(migrated):
    twin, single = videos.page(migrated, COMPOSED, "", None)
    assert (twin.id, twin.tags, twin.title, twin.visibility) == (COMPOSED, ["corrected"], "t", "private")
    assert max(single.published_at, single.updated_at) <= time.time()
    assert single.record().published_at == datetime.fromtimestamp(FAR, UTC)
    assert {row[:2] for row in migrated.execute(schema.subscriptions.select())} == {
        (COMPOSED, "c"),
        (COMPOSED, "d"),
    }
    assert migrated.execute(schema.feedback.select()).one()[:2] == (single.id, COMPOSED)
    assert migrated.execute(schema.assets.select()).one().user_id == COMPOSED


def test_import_from_before_the_upgrade_is_still_a_repeat(migrated):
    file = [VideoRecord(id=key, user_id=COMPOSED, tags=["old"]) for key in (COMPOSED, f"{COMPOSED} 3")]
    for _ in range(2):
        assert writing.put(migrated, file, Bulk(time.time(), "public")) == ["unchanged", "ignored"]
