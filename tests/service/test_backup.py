import json
from zipfile import ZipFile

import pytest

from app.cache.corpus import CorpusCache
from app.errors import Conflict, InvalidInput
from app.records import SuggestionRequest
from app.service import categories, exports, merges, suggestions, tag_lists, users, videos, vocabulary
from app.storage import backup, jobs, schema
from app.storage.site import open_site
from app.vocabulary.term_records import TermRecord
from tests.calls import quiet
from tests.servers import API_KEY
from tests.stored import count, give_keyframe, put, rows, upload

CARRIED = [
    "videos",
    "assets",
    "keyframes",
    "extractions",
    "spaces",
    "subscriptions",
    "feedback",
    "suggestions",
]
CARRIED += ["preferences", "tag_lists", "tag_merges", "erasures"]


@pytest.fixture
def source(settings, tmp_path):
    with open_site(
        settings.model_copy(update={"data_dir": tmp_path / "source", "platform": "youtube"})
    ) as site:
        put(site, "v", tags=["Bread", "日本"], title="line\nbreak", published_at=1_700_000_000.123456)
        give_keyframe(site, "v", bytes(range(256)))
        put(
            site,
            "w",
            suggestion_id=suggestions.start(CorpusCache(site), SuggestionRequest(user_id="u"), None).id,
        )
        users.subscribe(site, "u", ["other"])
        users.prefer(site, "u", "pinned", "Mine")
        tag_lists.add_and_remove(site, "blocklist", ["spoiler"], [])
        merges.merge(CorpusCache(site), ["Mine"], "Ours")
        videos.erase(site, "gone")
        yield site


@pytest.fixture
def file(source, tmp_path):
    exports.export(source, path := tmp_path / "site.zip", quiet)
    return path


def test_backup_carries_everything_into_a_running_site(source, file, either_site):
    corpus_cache = CorpusCache(either_site)
    corpus_cache.latest()
    assert exports.restore(either_site, file, quiet).settings == {"platform": "youtube"}
    for table in map(schema.metadata.tables.get, CARRIED):
        assert rows(either_site, table) == rows(source, table) != []
    request = SuggestionRequest(user_id="u")
    assert (
        suggestions.start(corpus_cache, request, None).tags
        == suggestions.start(CorpusCache(source), request, None).tags
    )


def test_backup_is_private_and_holds_no_key(file):
    assert file.stat().st_mode & 0o777 == 0o600
    with ZipFile(file) as archive:
        assert not any(API_KEY.encode() in archive.read(name) for name in archive.namelist())


def test_backup_is_one_moment_however_the_site_is_written(either_site, tmp_path):
    def write(_):
        put(either_site, video_id := f"v{count(either_site, schema.videos)}")
        give_keyframe(either_site, video_id)

    exports.export(either_site, path := tmp_path / "site.zip", write)
    with ZipFile(path) as archive:
        sizes = {
            archive.read(f"{name}.jsonl").count(b"\n")
            for name in ("videos", "assets", "keyframes", "extractions")
        }
    assert sizes == {1}
    assert count(either_site, schema.videos) > 10


def test_nothing_waits_for_an_upload_that_the_backup_lacks(source, site, tmp_path):
    with source.database.write() as connection:
        jobs.report_for_work(connection, "worker")
    running = suggestions.start(CorpusCache(source), SuggestionRequest(user_id="u"), upload(source))
    videos.read_media_later(source, "w", upload(source))
    exports.export(source, path := tmp_path / "site.zip", quiet)
    exports.restore(site, path, quiet)
    restored = suggestions.result(CorpusCache(site), running.id, None)
    assert (running.running, restored.running, restored.degraded) == (True, False, ["video"])
    assert videos.describe(site, "w").media == "failed"


def test_restored_terms_get_vectors_on_a_site_that_has_embedded_its_own_file(source, settings, tmp_path):
    vocabulary.replace(source, [TermRecord(tag="Jazz")], closed=False)
    exports.export(source, path := tmp_path / "site.zip", quiet)
    (terms := tmp_path / "terms.txt").write_text("Blues\n")
    with open_site(settings.model_copy(update={"vocabulary": terms})) as site:
        vocabulary.embed(site, quiet)
        assert not vocabulary.is_behind(site)
        exports.restore(site, path, quiet)
        assert vocabulary.is_behind(site)


def test_backup_never_overwrites_a_site(file, site):
    put(site, "mine")
    with pytest.raises(Conflict, match="already holds data"):
        exports.restore(site, file, quiet)
    assert count(site, schema.videos) == 1


def test_backup_never_overwrites_pairs_that_were_loaded(file, site, tmp_path):
    (table := tmp_path / "pairs.csv").write_text("ketch,boats")
    categories.load_pairs(site, table)
    with pytest.raises(Conflict, match="already holds data"):
        exports.restore(site, file, quiet)


def test_dry_run_counts_and_stores_nothing(file, either_site):
    assert exports.restore(either_site, file, quiet, dry_run=True).rows["videos"] == 2
    assert count(either_site, schema.videos) == 0


def test_damaged_backup_is_refused(file, site):
    with ZipFile(file) as archive:
        at = archive.getinfo("videos.jsonl").header_offset + 100
    content = bytearray(file.read_bytes())
    content[at] ^= 0xFF
    file.write_bytes(content)
    with pytest.raises(InvalidInput, match="damaged"):
        exports.restore(site, file, quiet)
    assert count(site, schema.assets) == 0


def test_backup_of_a_newer_release_is_refused(site, tmp_path):
    with ZipFile(path := tmp_path / "newer.zip", "w") as archive:
        archive.writestr(backup.MANIFEST, json.dumps({"format": backup.FORMAT, "schema": "9999"}))
    with pytest.raises(InvalidInput, match="release that made it"):
        exports.restore(site, path, quiet)


def test_failed_export_leaves_the_last_backup(source, file):
    def fail(_):
        raise OSError("No space left on device")

    before = file.read_bytes()
    with pytest.raises(OSError, match="space"):
        exports.export(source, file, fail)
    assert file.read_bytes() == before
    assert not list(file.parent.glob("*.partial"))
