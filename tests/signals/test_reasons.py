"""A reason says what is so."""

import re

import pytest

from app.index.matches import TagMatch, VisualMatches
from app.signals.cooccurrence import cooccurrence, related
from app.signals.history import history, recent
from app.signals.pictures import with_seen
from app.signals.reasons import Reason, wordings
from app.signals.text import title
from tests.corpora import corpus_of, query_of


def why(scored, tag):
    (reason,) = scored.reasons(scored.tags.index(tag))
    return reason.text


def test_only_video_is_credited_to_nobody_else():
    query = query_of(corpus_of(("me", "bread")), "me")
    assert why(history(query), "bread") == "you used it on your last video"
    assert why(cooccurrence(query), "bread") == "used on 1 video of the site"


def test_last_videos_of_a_channel_are_not_passed_off_as_the_accounts():
    uploads = [("me", "bread", {"channel": "kitchen"})] * 3 + [("me", "engines", {"channel": "garage"})] * 10
    found = recent(query_of(corpus_of(*uploads), "me", channel="kitchen"))
    assert why(found, "bread") == "you used it on 3 of your last 3 videos in this channel"
    assert why(found, "engines") == "you used it on another of your channels"


def test_what_others_use_is_not_counted_from_own_videos():
    corpus = corpus_of(*[("me", "bread,rye,yeast")] * 3, ("me", "oven"), ("other", "oven,yeast"))
    assert why(related(query_of(corpus, "me")), "yeast") == "others use it with your tag “oven”"


def test_file_name_is_not_called_the_title():
    corpus = corpus_of(*[("other", "rye,yeast", {"title": "rye"})] * 2)
    query = query_of(corpus, "me", filename="rye bread.mp4")
    assert why(title(query), "rye") == "in the file name"


def test_only_a_vetted_term_is_said_to_be_in_the_picture():
    corpus = corpus_of(*[(f"u{n}", "taylor swift,guitar,concert") for n in range(3)])
    lookalike = query_of(corpus, "me", VisualMatches([0], site_tags=[TagMatch("taylor swift", 0.9, 0)]))
    assert why(with_seen(lookalike), "concert") == "goes with what is in the picture"
    term = query_of(corpus, "me", VisualMatches([0], terms=[TagMatch("guitar", 0.9, 0)]))
    assert why(with_seen(term), "concert") == "goes with “guitar”, which is in the picture"


@pytest.mark.parametrize("message", wordings())
def test_reason_has_the_same_values_in_fourteen_languages(message):
    known = wordings()[message]
    forms = [form for one in known.values() for form in ([one] if isinstance(one, str) else one)]
    assert len(known) == 14
    assert len({frozenset(re.findall(r"\{\w+\}", form)) for form in forms}) == 1


def test_users_text_stays_text_in_a_reason():
    assert Reason("pattern", {"tag": "{count} {0}"}).text == "follows your earlier tag “{count} {0}”"
