import pytest

from app.records import SuggestionRequest
from app.service import suggesting, upkeep
from app.service.mirror import Mirror
from app.storage import schema
from app.storage.jobs import Queue
from tests.stored import claim, count, finish, put, travel, upload, waiting_uploads

DAY = 86_400


def test_after_a_week_only_what_was_confirmed_is_left(either_site, monkeypatch):
    site, mirror = either_site, Mirror(either_site)
    confirmed, _, _ = (
        suggesting.start(mirror, SuggestionRequest(user_id="u"), upload(site)) for _ in range(3)
    )
    for _ in range(2):  # the third is never read
        finish(site, claim(site, Queue.UPLOADS))
    put(site, "v", suggestion_id=confirmed.id)
    upload(site, b"of a process that was killed")

    travel(monkeypatch, 6 * DAY)
    upkeep.tidy(site)
    assert (count(site, schema.keyframes), len(waiting_uploads(site))) == (2, 1)

    travel(monkeypatch, 2 * DAY)
    for _ in range(2):
        upkeep.tidy(site)
    assert [count(site, table) for table in (schema.suggestions, schema.jobs, schema.changes)] == [0, 0, 0]
    assert [count(site, table) for table in (schema.reels, schema.keyframes, schema.vectors)] == [1, 1, 1]
    assert not waiting_uploads(site)


def test_downloads_of_an_interrupted_import_wait_for_less_than_a_day(site, monkeypatch):
    with pytest.raises(KeyboardInterrupt), upkeep.downloads(site) as folder:
        folder.mkdir()
        (thumbnail := folder / "private.jpg").touch()
        raise KeyboardInterrupt
    upkeep.tidy(site)
    assert thumbnail.exists()
    travel(monkeypatch, DAY - 3600)
    upkeep.tidy(site)
    assert not thumbnail.exists()


def test_downloads_stay_while_their_import_runs(site, monkeypatch):
    with upkeep.downloads(site) as folder:
        folder.mkdir()
        (thumbnail := folder / "private.jpg").touch()
        travel(monkeypatch, 2 * DAY)
        upkeep.tidy(site)
        assert thumbnail.exists()
    assert not folder.exists()


def test_copy_from_before_a_migration_goes_within_a_day(site, monkeypatch):
    (copy := site.settings.data_dir / "reeltag.db.before-migration").touch()
    upkeep.tidy(site)
    assert copy.exists()
    travel(monkeypatch, DAY - 3600)
    upkeep.tidy(site)
    assert not copy.exists()
