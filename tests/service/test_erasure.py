import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from app.cache import replica
from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.errors import Conflict
from app.fusion.model import Model, Uploader
from app.fusion.similar_users import TRAITS
from app.jobs import cleanup
from app.records import SuggestionRequest
from app.service import suggestions, users, videos
from app.storage import jobs, models, schema
from app.storage.jobs import Queue
from tests.stored import claim, count, finish, give_keyframe, put, text_of, travel, upload, waiting_uploads

USER = "zelda-user"  # everything of hers begins with her name


def ask(corpus_cache, user_id=USER, media=None, **fields):
    return suggestions.start(corpus_cache, SuggestionRequest(user_id=user_id, **fields), media)


def live_a_full_life(site):
    corpus_cache = CorpusCache(site)
    put(site, "kept", "other")
    put(site, "zelda-first", USER, ["zelda-tag"])
    asked = ask(corpus_cache, media=upload(site), title="zelda-draft")
    finish(site, claim(site, Queue.UPLOADS), b"zelda-keyframe")
    put(site, "zelda-video", USER, ["zelda-tag"], asked.id, title="zelda-title")
    give_keyframe(site, "zelda-first", b"zelda-picture")
    ask(corpus_cache, media=upload(site, b"zelda-upload"))
    users.subscribe(site, USER, ["other"])
    users.subscribe(site, "other", [USER])
    users.prefer(site, USER, "pinned", "zelda-pin")
    known = Uploader(np.zeros(len(TRAITS)), Model().site, None)
    for _ in range(2):
        with site.database.revise() as connection:
            models.add(connection, Model(uploaders={USER: known, "other": known}, fitted_until=0), {})


def files_that_name_her(site):
    files = (path for path in site.settings.data_dir.rglob("*") if path.is_file())
    return [path.name for path in files if b"zelda" in path.read_bytes()]


def test_erased_user_leaves_no_trace_within_a_day(either_site, monkeypatch):
    site = either_site
    monkeypatch.setattr(replica, "SNAPSHOT_VIDEOS", 1)
    monkeypatch.setattr(replica, "in_short_lived_process", lambda function, *arguments: function(*arguments))
    live_a_full_life(site)
    caches = [CorpusCache(site), VisualCache(site)]
    travel(monkeypatch, 11 * 3600)  # so that the snapshots are made now, with her in them
    for cache in caches:
        cache.maintain()
    assert len([path for path in files_that_name_her(site) if not path.startswith("reeltag.db")]) >= 3

    videos.erase_user(site, USER)
    tables = [table for table in schema.metadata.sorted_tables if table is not schema.changes]
    assert "zelda" not in text_of(site, *tables)
    assert not waiting_uploads(site)
    assert list(caches[0].latest().model.uploaders) == ["other"]

    travel(monkeypatch, 21 * 3600)
    for cache in caches:
        cache.maintain()
    cleanup.clean_up(site)
    assert "zelda" not in text_of(site, schema.changes)
    assert files_that_name_her(site) == []
    assert count(site, schema.videos) == 1


def test_running_job_does_not_bring_an_erased_video_back(either_site):
    site = either_site
    put(site, "v")
    videos.read_media_later(site, "v", upload(site))
    job = claim(site)
    videos.erase(site, "v")
    with site.database.write() as connection:
        assert not jobs.change(connection, job, status="done")
    assert (count(site, schema.assets), waiting_uploads(site)) == (0, [])


def test_deleted_video_takes_the_keyframes_of_its_suggestion_along(either_site):
    site = either_site
    asked = ask(CorpusCache(site), media=upload(site))
    finish(site, claim(site, Queue.UPLOADS))
    put(site, "v", USER, suggestion_id=asked.id)
    give_keyframe(site, "v")
    videos.erase(site, "v")
    assert count(site, schema.keyframes) == 0


def test_video_that_moved_to_another_account_keeps_its_keyframes(either_site):
    site = either_site
    asked = ask(CorpusCache(site), media=upload(site))
    finish(site, claim(site, Queue.UPLOADS), b"shared")
    for video_id in ("stays", "moves"):
        put(site, video_id, USER, suggestion_id=asked.id)
    put(site, "moves", "heir")
    videos.erase_user(site, "heir")
    assert videos.keyframe(site, "stays", 0) == b"shared"
    videos.erase_user(site, USER)
    assert count(site, schema.assets) == 0


def test_upload_that_began_before_the_erasure_is_not_kept(either_site):
    media = upload(either_site)
    videos.erase_user(either_site, USER)
    with pytest.raises(Conflict):
        ask(CorpusCache(either_site), media=media)
    assert count(either_site, schema.suggestions) == count(either_site, schema.assets) == 0


def test_no_suggestion_that_races_an_erasure_keeps_the_erased_tags(either_site):
    site, corpus_cache = either_site, CorpusCache(either_site)

    def ask_often(user_id):
        for _ in range(4):
            with suppress(Conflict):
                ask(corpus_cache, user_id)

    with ThreadPoolExecutor(4) as pool:
        for number in range(6):
            put(site, f"v{number}", user_id := f"u{number}", ["zelda-tag"], visibility="private")
            racing = [pool.submit(ask_often, user_id) for _ in range(4)]
            time.sleep(0.005 * number)
            videos.erase_user(site, user_id)
            for future in racing:
                future.result()
    assert "zelda" not in text_of(site, schema.suggestions)
