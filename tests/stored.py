"""Puts things into a site without a server or a worker."""

import time

import numpy as np
from sqlalchemy import func, select

from app.encoders.base import Space
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.results import Results
from app.media.keyframe import Keyframe
from app.records import VideoRecord
from app.service import videos
from app.service.uploads import Media
from app.storage import assets, jobs, spaces
from app.storage.jobs import Queue
from app.storage.spaces import StoredSpace

SPACE = Space("plain:1", 4)


def put(site, video_id, user_id="u", tags=("a",), suggestion_id=None, **fields):
    record = VideoRecord(id=video_id, user_id=user_id, tags=list(tags), **{"visibility": "public"} | fields)
    return videos.publish(site, record, suggestion_id).outcome


def upload(site, content=b"a file"):
    (path := site.uploads.new_path()).write_bytes(content)
    return Media("video", [path.name], len(content), time.time())


def waiting_uploads(site):
    return list((site.settings.data_dir / "uploads").iterdir())


def claim(site, queue=Queue.MEDIA):
    with site.database.write_alone() as connection:
        return jobs.claim(connection, queue)


def finish(site, job, jpeg=b"a keyframe"):
    """What a worker does with an upload."""
    with site.database.revise() as connection:
        if not spaces.find(connection):
            spaces.begin(connection, StoredSpace(SPACE, 0))
            spaces.activate(connection, SPACE)
        assert jobs.change(connection, job, status="done")
        features = assets.MediaFeatures(
            [Keyframe(1.5, jpeg)], Results([KeyframeVectors.stored(np.full((1, 4), 0.5), SPACE.name)])
        )
        assets.fill(connection, job.payload["asset"], features)
    site.uploads.delete(job.payload["uploads"])


def give_keyframe(site, video_id, jpeg=b"a keyframe"):
    videos.read_media_later(site, video_id, upload(site))
    finish(site, claim(site), jpeg)


def count(site, table):
    with site.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def rows(site, table):
    with site.database.read() as connection:
        return connection.execute(select(table).order_by(*table.primary_key)).all()


def text_of(site, *tables):
    """All that these tables hold. A row's own `repr` cuts long values short."""
    return repr([tuple(row) for table in tables for row in rows(site, table)])


def travel(monkeypatch, seconds):
    """Move this process's clock on."""
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)
