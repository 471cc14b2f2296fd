import pytest

from app.gallery import gallery
from app.records import VideoRecord
from app.service import follower, publishing, upkeep
from app.service.importing import Import
from app.service.mirror import Mirror
from app.service.watch import Watch
from app.storage import schema
from tests.stored import count, give_keyframe, put, travel


@pytest.fixture(autouse=True)
def snapshots_of_any_size(monkeypatch):
    monkeypatch.setattr(follower, "SNAPSHOT_VIDEOS", 1)


def held(mirror):
    return sorted(mirror.latest().corpus.row_of)


def test_write_of_another_process_shows_at_once(either_site):
    mirror = Mirror(either_site)
    assert held(mirror) == []
    put(either_site, "v")
    assert held(mirror) == ["v"]
    publishing.erase(either_site, "v")
    assert held(mirror) == []


def test_follower_reloads_when_the_log_was_pruned_past_it(either_site, monkeypatch):
    site, mirror = either_site, Mirror(either_site)
    put(site, "old")
    assert held(mirror) == ["old"]
    publishing.erase(site, "old")
    put(site, "new")
    travel(monkeypatch, 86_400)
    upkeep.tidy(site)
    assert count(site, schema.changes) == 0
    assert held(mirror) == ["new"]


def test_import_that_was_killed_is_still_taken_in(either_site):
    mirror = Mirror(either_site)
    mirror.latest()
    Import(either_site, print, print)._add([VideoRecord(id="v", user_id="u", tags=["a"])])
    mirror.tend()
    assert held(mirror) == ["v"]


def test_start_takes_the_snapshot_and_catches_up(either_site, monkeypatch):
    put(either_site, "before")
    Mirror(either_site).latest()
    put(either_site, "after")
    monkeypatch.delattr("app.service.mirror.load_corpus")
    assert held(Mirror(either_site)) == ["after", "before"]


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
    Mirror(site).latest(), Watch(site).latest()
    files = [p for p in (site.settings.data_dir / "snapshots").rglob("*.*") if p.suffix != ".lock"]
    assert len(files) >= 4
    for path in files:
        DAMAGE[damage](path)
        assert held(Mirror(site)) == ["v"]
        assert len(Watch(site).latest().gallery) == 1


def test_renewed_gallery_snapshot_gains_its_index_and_loses_what_was_erased(site, monkeypatch):
    monkeypatch.setattr(follower, "in_short_lived_process", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(gallery, "EXACT_NUMBERS", 0)
    for video_id in ("kept-1", "kept-2", "erased"):
        put(site, video_id)
        give_keyframe(site, video_id)
    watch = Watch(site)
    live = watch.latest().gallery
    assert live.lacks_index
    publishing.erase(site, "erased")
    watch.tend()
    assert watch.latest().gallery is live

    monkeypatch.delattr("app.storage.reels.of_videos")
    restarted = Watch(site).latest().gallery
    assert (len(restarted), restarted.lacks_index) == (2, False)
