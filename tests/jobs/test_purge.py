"""What a withdrawn video leaves in other users' rows, and in what was learned."""

from pathlib import Path

import numpy as np
import pytest

from app.cache import replica
from app.cache.corpus import CorpusCache
from app.cache.visual import VisualCache
from app.jobs import purge
from app.records import SuggestionRequest, VideoRecord
from app.service import categories, classifiers, videos
from app.service import suggestions as suggestion_service
from app.service import users as user_service
from app.storage import schema, spaces, suggestions, users
from app.storage.suggestions import StoredSuggestion
from tests import topics
from tests.calls import quiet
from tests.stored import put, rows, text_of

BOATS = topics.TOPICS[1]
SAILORS = [f"v{n}" for n in range(1, 60, 4)]
DERIVED = [schema.suggestions, schema.feedback, schema.classifiers, schema.categories, schema.tag_vectors]


def hide(site, video_id):
    videos.publish(site, VideoRecord(id=video_id, visibility="private"))


def derived(site):
    return text_of(site, *DERIVED)


def replies(site):
    corpus_cache = CorpusCache(site)
    return suggestion_service.result(corpus_cache, "s", None), categories.current(corpus_cache)


@pytest.fixture
def site(either_site):
    """A stranger has been shown the boats, and has confirmed a video without them."""
    site = either_site
    topics.fill(site)
    put(site, "told", "teller", [], description=f"We sail wooden boats such as {', '.join(BOATS)}.")
    classifiers.retrain(site, quiet)
    with site.database.revise() as connection:
        probes = {"ketch": topics.vectors(1, 0)[0], "pottery": np.ones(24)}
        spaces.change_embedded_tags(connection, topics.SPACE, probes)
    visual = VisualCache(site).match(topics.features(1), "new")
    assert "ketch" in [seen.tag for seen in visual.site_tags]
    with site.database.write() as connection:
        suggestions.create(
            connection, StoredSuggestion("s", SuggestionRequest(user_id="new", method="neighbours", limit=50))
        )
        suggestions.finish(connection, "s", visual, [])
    assert replies(site)[0].categories
    put(site, "own", "new", ["mine"], suggestion_id="s")
    return site


@pytest.mark.parametrize("withdraw", [videos.erase, hide])
def test_purge_leaves_no_id_or_tag_of_a_withdrawn_video_and_changes_no_reply(site, withdraw, monkeypatch):
    monkeypatch.setattr(purge, "_BATCH", 1)
    for table in DERIVED:
        assert "ketch" in text_of(site, table)
    traces = [*BOATS, '"told"', *(f'"{video_id}"' for video_id in SAILORS)]
    assert all(trace in derived(site) for trace in traces)
    for video_id in (*SAILORS, "told"):
        withdraw(site, video_id)
    before = replies(site), user_service.profile(CorpusCache(site), "new").acceptance_rate

    purge.purge(site, quiet)
    assert [trace for trace in traces if trace in derived(site)] == []
    assert (replies(site), user_service.profile(CorpusCache(site), "new").acceptance_rate) == before
    assert "pottery" in text_of(site, schema.classifiers) and "pottery" in repr(
        rows(site, schema.tag_vectors)
    )


def test_category_from_an_erased_description_is_purged_and_the_rest_stays(site):
    videos.erase(site, "told")
    before = replies(site)
    purge.purge(site, quiet)
    assert '"told"' not in derived(site) and not rows(site, schema.categories)
    assert replies(site) == before
    assert "wooden" not in derived(site)
    assert "ketch" in text_of(site, schema.feedback)


def test_purge_leaves_no_snapshot_of_the_corpus(either_site, monkeypatch):
    monkeypatch.setattr(replica, "SNAPSHOT_VIDEOS", 1)
    put(either_site, "v", tags=["ketch"])
    for _ in range(2):
        purge.purge(either_site, quiet)

    def snapshots():
        return b"".join(map(Path.read_bytes, (either_site.settings.data_dir / "snapshots").glob("*/*")))

    assert b"ketch" not in snapshots()
    CorpusCache(either_site).latest()
    assert b"ketch" in snapshots()


def test_tags_from_the_uploaders_own_text_still_count_as_shown(either_site):
    site = either_site
    user_service.prefer(site, "u", "pinned", "Mine")
    asked = suggestion_service.start(
        CorpusCache(site), SuggestionRequest(user_id="u", title="Sourdough"), None
    )
    purge.purge(site, quiet)
    put(site, "v", tags=["sourdough", "mine"], suggestion_id=asked.id)
    with site.database.read() as connection:
        assert users.acceptance(connection).taken == 2
