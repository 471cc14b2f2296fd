import pytest

from app.cache.corpus import CorpusCache
from app.jobs import cleanup
from app.records import SuggestionRequest
from app.service import suggestions
from app.storage import schema
from app.storage.jobs import Queue
from tests.stored import claim, count, finish, put, travel, upload, waiting_uploads

DAY = 86_400


def test_after_a_week_only_what_was_confirmed_is_left(either_site, monkeypatch):
    site, corpus_cache = either_site, CorpusCache(either_site)
    confirmed, _, _ = (
        suggestions.start(corpus_cache, SuggestionRequest(user_id="u"), upload(site)) for _ in range(3)
    )
    for _ in range(2):  # the third is never read
        finish(site, claim(site, Queue.UPLOADS))
    put(site, "v", suggestion_id=confirmed.id)
    upload(site, b"of a process that was killed")

    travel(monkeypatch, 6 * DAY)
    cleanup.clean_up(site)
    assert (count(site, schema.keyframes), len(waiting_uploads(site))) == (2, 1)

    travel(monkeypatch, 2 * DAY)
    for _ in range(2):
        cleanup.clean_up(site)
    assert [count(site, table) for table in (schema.suggestions, schema.jobs, schema.changes)] == [0, 0, 0]
    assert [count(site, table) for table in (schema.assets, schema.keyframes, schema.extractions)] == [
        1,
        1,
        1,
    ]
    assert not waiting_uploads(site)


def test_downloads_of_an_interrupted_import_wait_for_less_than_a_day(site, monkeypatch):
    with pytest.raises(KeyboardInterrupt), cleanup.downloads(site) as folder:
        folder.mkdir()
        (thumbnail := folder / "private.jpg").touch()
        raise KeyboardInterrupt
    cleanup.clean_up(site)
    assert thumbnail.exists()
    travel(monkeypatch, DAY - 3600)
    cleanup.clean_up(site)
    assert not thumbnail.exists()


def test_downloads_stay_while_their_import_runs(site, monkeypatch):
    with cleanup.downloads(site) as folder:
        folder.mkdir()
        (thumbnail := folder / "private.jpg").touch()
        travel(monkeypatch, 2 * DAY)
        cleanup.clean_up(site)
        assert thumbnail.exists()
    assert not folder.exists()


def test_copy_from_before_a_migration_goes_within_a_day(site, monkeypatch):
    (copy := site.settings.data_dir / "reeltag.db.before-migration").touch()
    cleanup.clean_up(site)
    assert copy.exists()
    travel(monkeypatch, DAY - 3600)
    cleanup.clean_up(site)
    assert not copy.exists()
