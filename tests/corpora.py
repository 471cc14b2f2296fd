"""Small sites, written out or generated."""

import json
import random
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from app.cache.text import text_setup
from app.corpus.corpus import Corpus
from app.corpus.video import Audience, Video
from app.corpus.view import View
from app.index.matches import Match, VisualMatches
from app.records import Form
from app.runtime.settings import Settings
from app.signals.query import Query

USERS = ["u0", "u1", "u2", "u3", "u4"]
TAGS = ["cat", "dog", "snow", "ski", "new york", "c++", "हिन्दी", "wow"]


def corpus_of(*uploads, follows=None):
    """Each upload is (owner, tags) or (owner, tags, fields). They are v0, v1, … in time order."""
    corpus = Corpus(
        Video(f"v{number}", owner, number, tags.split(",") if tags else [], **(fields[0] if fields else {}))
        for number, (owner, tags, *fields) in enumerate(uploads)
    )
    corpus.subscriptions = follows or {}
    return corpus


def matches_of(site, own=None):
    """For each keyframe, a dict from video id to distance."""

    def matches(keyframes):
        return [
            sorted((Match(*pair) for pair in found.items()), key=lambda m: m.distance) for found in keyframes
        ]

    return VisualMatches([42.0] * len(site), matches(site), matches(own or [{}] * len(site)))


def query_of(corpus, viewer, visual=None, text=None, **form):
    """With the tagger, unless another `text` set-up is given."""
    return Query(
        View(corpus, viewer), Form(**form), visual or VisualMatches(), text=text or text_setup(Settings())
    )


def scores(scored):
    return dict(zip(scored.tags, scored.scores.tolist(), strict=True))


@st.composite
def sites(draw, audiences=(Audience.PUBLIC,), prefix="v", owners=USERS):
    """Videos in time order."""
    fields = st.tuples(
        st.sampled_from(owners),
        st.lists(st.sampled_from(TAGS), unique=True, max_size=4),
        st.sampled_from(audiences),
        st.lists(st.sampled_from(TAGS), max_size=3).map(" ".join),
        st.sampled_from(["pets", "winter"]),
    )
    return [
        Video(f"{prefix}{number:02}", owner, number, tags, audience, title, concept=concept)
        for number, (owner, tags, audience, title, concept) in enumerate(
            draw(st.lists(fields, min_size=3, max_size=25))
        )
    ]


def tagging_log(count, start=0):
    """Import rows of a site where each uploader has standing tags, and tags the subject of the title."""
    subjects = ["bread", "chess", "kayak", "violin", "tulips", "trains", "origami", "comets"]
    rows = []
    for number in range(start, start + count):
        rng = random.Random(number)
        user, subject = f"u{rng.randrange(12 + number // 20)}", rng.choice(subjects)
        tags = [f"{user} tv", subject, f"{subject} fans", "wow", f"one-off {number}"]
        rows.append(
            {
                "id": f"v{number:04}",
                "user_id": user,
                "tags": rng.sample(tags, rng.randint(3, 5)),
                "title": f"Notes on {subject} today",
                "published_at": (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number)).isoformat(),
                "visibility": "public",
            }
        )
    return rows


def write_log(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
