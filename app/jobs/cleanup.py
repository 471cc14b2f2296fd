"""Tasks that processes do now and then. Doing one twice does no harm."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from app.storage import assets, changes, erasures, jobs, language_model_calls, retention, suggestions
from app.storage.migrate import COPY_SUFFIX
from app.storage.site import Site

INTERVAL_SECONDS = 600
_KEPT_FILES = {
    f"*{COPY_SUFFIX}": retention.PERSONAL_SECONDS,  # it holds whatever has been erased since
    "vocabulary-*.npz": 30 * 86_400,
}


def clean_up(site: Site) -> None:
    """Delete what has expired: in the database, in the store of uploads and on this machine."""
    while _expire_some_suggestions(site):
        time.sleep(0.1)  # lets waiting writes through
    with site.database.write_alone() as connection:
        jobs.prune(connection)
        changes.prune(connection)
        erasures.prune(connection)
        language_model_calls.prune(connection)
        cancelled = jobs.cancel_erased(connection)
        needed = jobs.open_uploads(connection)
    site.database.scrub()
    _clean_data_folder(site)
    site.uploads.delete(cancelled)
    site.uploads.sweep(needed)


def _expire_some_suggestions(site: Site) -> bool:
    with site.database.write_alone() as connection:
        held = suggestions.prune(connection, 500)
        assets.drop_unused(connection, held)
    return bool(held)


def _is_older(path: Path, seconds: float) -> bool:
    return path.stat().st_mtime < time.time() - seconds


def _clean_data_folder(site: Site) -> None:
    for pattern, seconds in _KEPT_FILES.items():
        for path in site.settings.data_dir.glob(pattern):
            with suppress(FileNotFoundError):
                if _is_older(path, seconds):
                    path.unlink()
    with suppress(Timeout), _holding_downloads(site, wait=0):
        pass


@contextmanager
def _holding_downloads(site: Site, wait: float) -> Iterator[Path]:
    folder = site.settings.data_dir / "downloads"
    with FileLock(folder.with_suffix(".lock"), timeout=wait):
        for path in folder.glob("*"):
            if _is_older(path, retention.PERSONAL_SECONDS):  # it may be of someone who has been erased since
                path.unlink()
        yield folder


@contextmanager
def downloads(site: Site) -> Iterator[Path]:
    """The folder for what one import fetches. An interrupted import finds it again for most of a day."""
    with _holding_downloads(site, wait=-1) as folder:
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
