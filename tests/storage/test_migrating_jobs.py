"""Uploads that waited for a worker under schema 0002 are still read after the upgrade."""

import pytest
from pydantic import SecretStr
from sqlalchemy import MetaData

from app.service.extraction import ExtractionPipeline
from app.storage import schema
from app.storage.database import Database
from app.storage.jobs import Queue
from app.storage.migrate import upgrade
from app.storage.site import open_site
from tests.clips import picture
from tests.stored import rows, waiting_uploads
from workers.worker import Worker


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_waiting_jobs_run_under_their_new_names(kind, settings, request, tmp_path, monkeypatch):
    url = (
        f"sqlite:///{tmp_path}/db" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    )
    monkeypatch.setattr("app.descriptor.codebook.PICTURES", 5)
    with (database := Database(url)).write_alone() as connection:
        upgrade(connection, "0002")
        (old := MetaData()).reflect(connection)
        for name in ("look", "describe"):
            job = {"id": name, "queue": "media", "kind": name, "status": "queued", "attempts": 0, "bytes": 1}
            payload = {"reel": name, "uploads": [name], "field": "video"}
            connection.execute(old.tables["jobs"].insert(), job | {"payload": payload, "created_at": 1})
            connection.execute(old.tables["reels"].insert(), {"id": name, "user_id": "u", "created_at": 1})
    database.close()
    chosen = {"database_url": SecretStr(url), "encoder": "visual-words"}
    with open_site(settings.model_copy(update=chosen)) as site, ExtractionPipeline(site) as pipeline:
        for name in ("look", "describe"):
            (site.settings.data_dir / "uploads" / name).write_bytes(picture(1))
        worker = Worker(site, pipeline)
        worker.drain(Queue.MEDIA)
        worker.drain(Queue.SLOW)
        assert [row.asset_id for row in rows(site, schema.keyframes)] == ["look"]
        assert [row[:2] for row in rows(site, schema.extractions)] == [("asset:describe", "descriptor")]
        assert waiting_uploads(site) == []
