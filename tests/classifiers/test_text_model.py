import random

import numpy as np
import pytest

from app.classifiers.text_model import CountedVideo, TextModel, word_counts
from app.corpus.video import Audience
from app.service import models
from app.storage import schema
from tests.calls import names, publish, quiet, suggest
from tests.stored import count

CODES = {f"shelf {n}": [f"{a}{b}{'xyzwvu'[n]}q" for a in "bdf" for b in "aeio"] for n in range(6)}
"""Tags that say nothing of their videos' words, so that only a model can find them."""


def text(shelf, seed):
    return " ".join(random.Random(seed).sample(CODES[shelf], 5)) + "."


def videos(audience=Audience.PUBLIC):
    shelves = list(CODES) * 5
    return [
        CountedVideo(f"v{n}", "u", audience, word_counts(text(one, n), "")) for n, one in enumerate(shelves)
    ]


@pytest.mark.parametrize(
    "used", [range(30), range(20), [0, 1, 2, *range(5, 30)]], ids=["all", "older", "gaps"]
)
def test_weights_are_those_of_a_fit_to_the_used_videos_alone(used):
    model, used, counts = TextModel(videos()), np.array(used), word_counts(text("shelf 3", 3), "")
    postings, every = model._words.postings.toarray(), np.ones(len(used), bool)
    words = (postings.T @ postings)[used]

    def drift(apart):
        return 0.2 * np.exp(-np.abs(apart) / 600)

    kernel = words[:, used] + drift(used[:, None] - used) + np.eye(len(used))
    expected = np.linalg.solve(kernel, words[:, 3] + drift(used[-1] + 1 - used))
    assert model.weights(counts, used, every, every) == pytest.approx(expected, abs=1e-4)


def test_words_of_one_account_that_states_no_visibility_tell_a_stranger_nothing():
    model, used, nobody = TextModel(videos(Audience.UNSTATED)), np.arange(30), np.zeros(30, bool)
    one, other = (
        model.weights(word_counts(text(shelf, 0), ""), used, nobody, nobody) for shelf in list(CODES)[:2]
    )
    assert one == pytest.approx(other)


def test_private_videos_are_left_out_or_serve_their_one_owner():
    private = videos(Audience.OWNER)
    assert TextModel.of(private).only_for == "u"
    assert TextModel.of(
        [*private, CountedVideo("open", "other", Audience.PUBLIC, private[0].counts)]
    ).ids == ["open"]


def test_library_learns_its_tags_from_captions_and_forgets_what_is_erased(api, site):
    shelves = random.Random(0).choices(list(CODES), k=72)
    for n, shelf in enumerate(shelves):
        publish(api, f"v{n}", "archive", [shelf], None, captions=text(shelf, n), published_at=1.6e9 + n)
    assert models.retrain(site, quiet)["version"] == 1
    for shelf in CODES:
        assert names(suggest(api, "archive", captions=text(shelf, -1)))[0] == shelf
    assert "shelf 0" not in names(suggest(api, "stranger", captions=text("shelf 0", -1)))

    for n in np.flatnonzero(np.array(shelves) == "shelf 0"):
        api.delete(f"/videos/v{n}").raise_for_status()
    assert "shelf 0" not in names(suggest(api, "archive", captions=text("shelf 0", -1)))
    assert len(api.app.state.corpus_cache.latest().text_model.ids) == len(shelves) - shelves.count("shelf 0")
    publish(api, f"v{shelves.index('shelf 1')}", "archive", ["shelf 1"], None, captions="Rewritten.")
    assert count(site, schema.word_counts) == len(shelves) - shelves.count("shelf 0") - 1
