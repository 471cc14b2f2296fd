"""A site whose tags can be learned: each topic has a direction among the vectors, and a pitch."""

import numpy as np

from app.classifiers.modalities import Example, FeatureSet, pooled
from app.corpus.video import Video
from app.encoders.base import Space, unit_rows
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Results
from app.media.keyframe import Keyframe
from app.records import VideoRecord
from app.storage import assets, spaces, writing
from app.storage.assets import MediaFeatures
from app.storage.spaces import StoredSpace
from tests.clips import picture

SPACE = Space("test:1", 24)
_DIRECTIONS = np.linalg.qr(np.random.default_rng(0).normal(size=(24, 24)))[0]
TOPICS = [
    ["lute", "harp", "zither", "banjo", "sitar"],
    ["ketch", "yawl", "sloop", "skiff", "dhow"],
    ["whitney houston"],
    ["pottery"],
]


def vectors(topic, seed):
    noise = np.random.default_rng(seed).normal(0, 0.08, (2, SPACE.dimensions))
    return unit_rows(_DIRECTIONS[topic] + noise).astype(np.float32)


def videos(count=60):
    """Video n is on topic n % 4, and has an uploader of its own."""
    return [Video(f"v{n}", f"u{n}", n, TOPICS[n % 4]) for n in range(count)]


def examples(count=60):
    return [Example(video, FeatureSet(pooled(vectors(n % 4, n)))) for n, video in enumerate(videos(count))]


def fill(site, count=60, owner=None, **fields):
    with site.database.revise() as connection:
        spaces.begin(connection, StoredSpace(SPACE, 0))
        spaces.activate(connection, SPACE)
        for n, video in enumerate(one._replace(owner=owner or one.owner) for one in videos(count)):
            stated = {"visibility": "public", "published_at": 1.6e9 + n} | fields
            writing.put(
                connection, [VideoRecord(id=video.id, user_id=video.owner, tags=video.tags, **stated)]
            )
            assets.create(connection, video.id, video.owner)
            assets.fill(connection, video.id, features(n % 4, n))
            assets.attach(connection, video.id, video.id)


def features(topic, seed=1_000):
    return MediaFeatures(
        [Keyframe(at, picture(topic)) for at in (0.0, 42.0)],
        Results([KeyframeVectors.stored(vectors(topic, seed), SPACE.name)]),
    )
