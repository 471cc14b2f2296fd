"""One site's settings, database, uploads and way of waking workers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from uuid import uuid4

from filelock import FileLock
from sqlalchemy import URL

from app.runtime.settings import Settings
from app.storage.database import Database
from app.storage.jobs import Queue
from app.storage.meter import Meter
from app.storage.migrate import migrate
from app.storage.uploads import Uploads

Notify = Callable[[Queue], None]
"""Tells workers that a queue has a new job. They also look by themselves, so a notification may be lost.
It neither waits nor fails."""
DATABASE_FILE = "reeltag.db"


def new_id() -> str:
    return uuid4().hex


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database
    uploads: Uploads
    notify: Notify
    meter: Meter


def _uploads(settings: Settings) -> Uploads:
    url, local = settings.storage_url, settings.data_dir / "uploads"
    if url is None:
        return Uploads(local)
    if url.startswith("s3://"):
        from app.storage.bucket import Bucket  # slow to import

        return Bucket(url, local)
    return Uploads(Path(unquote(url.removeprefix("file://")) if "://" in url else url) / "uploads")


def has_site(settings: Settings) -> bool:
    return bool(settings.database_url) or (settings.data_dir / DATABASE_FILE).exists()


@contextmanager
def open_site(settings: Settings, notify: Notify = lambda queue: None) -> Iterator[Site]:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    embedded = URL.create("sqlite", database=str(settings.data_dir / DATABASE_FILE))
    database = Database(settings.database_url.get_secret_value() if settings.database_url else embedded)
    try:
        with FileLock(settings.data_dir / "migration.lock"):  # two processes cannot both create a SQLite file
            migrate(database)
        yield Site(settings, database, _uploads(settings), notify, Meter(database))
    finally:
        database.close()


@contextmanager
def scratch_site(settings: Settings) -> Iterator[Site]:
    """An empty site with the same encoder and vocabulary, gone afterwards."""
    with TemporaryDirectory(prefix="reeltag-") as folder:
        elsewhere = {"data_dir": Path(folder), "database_url": None, "redis_url": None, "storage_url": None}
        with open_site(settings.model_copy(update=elsewhere)) as site:
            yield site
