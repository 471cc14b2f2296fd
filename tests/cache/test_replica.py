import pytest

from app.cache import replica
from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.index import keyframes
from app.jobs import cleanup
from app.records import VideoRecord
from app.service import videos
from app.service.imports import Import
from app.storage import schema
from tests.stored import count, give_keyframe, put, travel


@pytest.fixture(autouse=True)
def snapshots_of_any_size(monkeypatch):
    monkeypatch.setattr(replica, "SNAPSHOT_VIDEOS", 1)


def held(corpus_cache):
    return sorted(corpus_cache.latest().corpus.row_of)


def test_write_of_another_process_shows_at_once(either_site):
    corpus_cache = CorpusCache(either_site)
    assert held(corpus_cache) == []
    put(either_site, "v")
    assert held(corpus_cache) == ["v"]
    videos.erase(either_site, "v")
    assert held(corpus_cache) == []


def test_replica_reloads_when_the_log_was_pruned_past_it(either_site, monkeypatch):
    site, corpus_cache = either_site, CorpusCache(either_site)
    put(site, "old")
    assert held(corpus_cache) == ["old"]
    videos.erase(site, "old")
    put(site, "new")
    travel(monkeypatch, 86_400)
    cleanup.clean_up(site)
    assert count(site, schema.changes) == 0
    assert held(corpus_cache) == ["new"]


def test_import_that_was_killed_is_still_taken_in(either_site):
    corpus_cache = CorpusCache(either_site)
    corpus_cache.latest()
    Import(either_site, print, print)._add([VideoRecord(id="v", user_id="u", tags=["a"])])
    corpus_cache.maintain()
    assert held(corpus_cache) == ["v"]


def test_start_takes_the_snapshot_and_catches_up(either_site, monkeypatch):
    put(either_site, "before")
    CorpusCache(either_site).latest()
    put(either_site, "after")
    monkeypatch.delattr("app.cache.corpus.load_corpus")
    assert held(CorpusCache(either_site)) == ["after", "before"]


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "flipped": lambda path: path.write_bytes(
        bytes(b ^ (at % 50 == 20) for at, b in enumerate(path.read_bytes()))
    ),
    "other JSON": lambda path: path.write_text("[]"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_of_a_snapshot_is_repaired(site, damage):
    put(site, "v")
    give_keyframe(site, "v")
    CorpusCache(site).latest(), VisualCache(site).latest()
    files = [p for p in (site.settings.data_dir / "snapshots").rglob("*.*") if p.suffix != ".lock"]
    assert len(files) >= 4
    for path in files:
        DAMAGE[damage](path)
        assert held(CorpusCache(site)) == ["v"]
        assert len(VisualCache(site).latest().keyframe_index) == 1


def test_renewed_keyframe_index_snapshot_gains_its_index_and_loses_what_was_erased(site, monkeypatch):
    monkeypatch.setattr(replica, "in_short_lived_process", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(keyframes, "EXACT_NUMBERS", 0)
    for video_id in ("kept-1", "kept-2", "erased"):
        put(site, video_id)
        give_keyframe(site, video_id)
    visual_cache = VisualCache(site)
    live = visual_cache.latest().keyframe_index
    assert live.lacks_index
    videos.erase(site, "erased")
    visual_cache.maintain()
    assert visual_cache.latest().keyframe_index is live

    monkeypatch.delattr("app.storage.assets.of_videos")
    restarted = VisualCache(site).latest().keyframe_index
    assert (len(restarted), restarted.lacks_index) == (2, False)
