"""Time, privacy and deletion hold for every method, since all of them read one view."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.corpus import postings
from app.corpus.corpus import Corpus
from app.corpus.video import Audience
from app.corpus.view import View
from app.fusion.methods import METHODS
from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.records import Form
from app.signals.query import Query
from tests.corpora import USERS, corpus_of, matches_of, query_of, sites

ME = "u0"
ANY = (Audience.PUBLIC, Audience.UNSTATED, Audience.OWNER)
few = settings(max_examples=25)


def replies(corpus, videos, **limits):
    """Every method's tags, scores and reasons. The sighting names all `videos`, as a stale one would."""
    corpus.subscriptions = {ME: USERS[1:3]}
    distances = {video.id: random.Random(video.id).random() for video in videos}
    own = {video.id: distances[video.id] for video in videos if video.owner == ME}
    query = Query(
        View(corpus, ME, **limits),
        Form("cat and dog in new york", tags=["ski"]),
        matches_of([distances], [own]),
    )
    return {
        name: [
            (tag, round(score, 5), reasons)
            for tag, score, reasons, _ in shown(query, method(query, Model()), Policy(25))
        ]
        for name, method in METHODS.items()
    }


@few
@given(sites(ANY), st.data())
def test_neither_a_video_itself_nor_a_later_one_reaches_its_suggestion(videos, data):
    at = data.draw(st.integers(0, len(videos) - 1))
    assert replies(Corpus(videos), videos, before=videos[at].time) == replies(Corpus(videos[:at]), videos)


@few
@given(sites(ANY), st.data())
def test_stored_video_is_no_evidence_for_itself(videos, data):
    video = data.draw(st.sampled_from(videos))
    rest = [other for other in videos if other is not video]
    assert replies(Corpus(videos), videos, without=video.id) == replies(Corpus(rest), videos)


@few
@given(sites(ANY), sites([Audience.OWNER], "private", USERS[1:]))
def test_private_videos_change_no_other_users_tags_or_reasons(videos, private):
    private = [video._replace(tags=[tag.upper() for tag in video.tags]) for video in private]
    assert replies(Corpus(private + videos), private + videos) == replies(Corpus(videos), videos)


@few
@given(sites(ANY), sites(ANY), sites(ANY, "gone"), st.randoms(use_true_random=False))
def test_order_of_writes_edits_and_deletions_does_not_matter(videos, drafts, gone, rng):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(postings, "_SMALL", 30)
        corpus = Corpus(drafts[: len(videos)])
        for video in rng.sample(videos + gone, len(videos + gone)):
            corpus.put([video])
        corpus.remove(video.id for video in gone)
    assert replies(corpus, videos + gone) == replies(Corpus(videos), videos)


def test_unstated_video_lends_only_tags_that_three_uploaders_use():
    unstated = {"audience": Audience.UNSTATED}
    uploads = [("a", "common,rare", unstated), ("b", "common,rare", unstated), ("c", "common", unstated)]
    corpus = corpus_of(*uploads, ("d", "rare", {"audience": Audience.OWNER}), follows={"e": ["a"]})
    query = query_of(corpus, "e", matches_of([{"v0": 0.1}]))
    for name, method in METHODS.items():
        assert set(method(query, Model()).tags) <= {"common"}, name
    assert METHODS["neighbours"](query, Model()).tags == ["common"]
    assert not query.view.is_known(np.array([0])).any()
    assert "rare" in METHODS["history"](query_of(corpus, "a"), Model()).tags


def test_tags_are_shown_in_the_own_spelling_else_the_most_common():
    corpus = corpus_of(("a", "NEW YORK"), ("b", "New York"), ("c", "New York"), ("a", "Ｎew york"))
    assert View(corpus, "a").spelled(["new york", "unknown"]) == ["Ｎew york", None]
    assert View(corpus, "z").spelled(["new york"]) == ["New York"]


def test_own_spelling_is_found_however_long_ago_it_was_used():
    corpus = corpus_of(
        ("a", "x,NEW YORK"), ("a", "New York"), *[("a", "x"), ("a", "")] * 300, ("b", "new york")
    )
    assert View(corpus, "a").spelled(["new york", "x"]) == ["New York", "x"]


def test_unstated_video_lends_a_spelling_only_with_its_tag():
    uploads = [("a", "Rare"), *[("b", "RaRe", {"audience": Audience.UNSTATED})] * 2]
    assert View(corpus_of(*uploads), "z").spelled(["rare"]) == ["Rare"]
    assert View(corpus_of(*uploads, ("c", "RaRe"), ("d", "RaRe")), "z").spelled(["rare"]) == ["RaRe"]
