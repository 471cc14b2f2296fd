"""What a profile says drives a user's suggestions."""

import pytest

from app.cache.corpus import CorpusCache
from app.service import models, users
from app.service.drivers import SOURCES
from app.service.evaluations import import_files
from app.signals.registry import SIGNALS, SignalKind
from tests.calls import publish, quiet
from tests.corpora import tagging_log, write_log


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"encoder": "visual-words", "lanes": 1})


def test_every_signal_has_a_plain_name():
    assert SOURCES.keys() == SIGNALS.keys(), "name it in app/service/drivers.py"


def test_each_user_gets_the_sources_of_their_own_tags(api):
    def sources(user):
        return [one["source"] for one in api.get(f"/users/{user}/profile").json()["drivers"]]

    for topic in ("volcano", "glacier", "desert"):
        publish(api, f"habit {topic}", "habit", ["vlog", "daily"], "private")
        publish(api, f"title {topic}", "title", [topic], "private", title=topic.title())
    assert sources("habit")[0] == "Tags used before"
    assert "The title" not in sources("habit")
    assert sources("title")[0] == "The title"
    assert "Tags used before" not in sources("title")
    assert sources("nobody") == []


def test_pictures_drive_nothing_on_a_trained_site_without_any(site, tmp_path):
    import_files(site, [write_log(tmp_path / "log.jsonl", log := tagging_log(90))], quiet)
    models.retrain(site, quiet)
    profile = users.profile(CorpusCache(site), log[0]["user_id"])
    assert profile.weights_basis.own_uploads > 0
    assert profile.weights["lookalikes"] > 0
    assert 0.8 < sum(one.share for one in profile.drivers) < 1.01
    assert SignalKind.PICTURES not in {SIGNALS[name].kind for one in profile.drivers for name in one.signals}
