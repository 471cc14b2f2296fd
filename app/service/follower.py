"""A cache in memory that follows the database: snapshot, then change log."""

import json
import logging
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from filelock import FileLock
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from app.processes import in_short_lived_process
from app.service.site import Site, open_site
from app.settings import Settings
from app.storage import changes, videos
from app.storage.changes import Change, Changed, Position

T = TypeVar("T")
log = logging.getLogger(__name__)

SNAPSHOT_VIDEOS = 5_000
"""A smaller site loads from the database in about a second, and keeps no snapshot."""
_FRESH_SECONDS = 10 * 3600  # twice this is less than a day, within which erased data must go
_DRIFT = 20_000  # changes since the snapshot, after which a restart would be slow
_QUIET_SECONDS = 30
_RETRY_SECONDS = 600
_STAMP = "stamp.json"


class _Loaded(NamedTuple, Generic[T]):
    state: T
    site_id: str
    revision: int
    at: float
    """When the state was read from the database."""


class Follower(ABC, Generic[T]):
    name: ClassVar[str]
    kinds: ClassVar[frozenset[Change]]
    """The changes that a request waits for."""
    imports: ClassVar[bool] = False
    """Whether videos that are imported in bulk concern it."""

    layout: ClassVar[int] = 0
    """A snapshot that was saved with another is not loaded."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._folder = site.settings.data_dir / "snapshots" / self.name
        self._folder.parent.mkdir(exist_ok=True)
        self._files = FileLock(self._folder.with_suffix(".lock"))
        self._lock = Lock()
        self._state: T
        self._revision = self._imported = -1
        self._site_id = ""
        self._loaded_at = self._changed_at = self._next_renewal = 0.0
        self._drift = 0

    @abstractmethod
    def load(self, connection: Connection, snapshot: Path | None) -> T:
        """Raises if the snapshot is unusable."""

    def complete(self, state: T) -> None:
        """Slow work that a snapshot should hold, and that a start does not wait for."""

    @abstractmethod
    def save(self, state: T, snapshot: Path) -> None: ...

    @abstractmethod
    def apply(self, connection: Connection, state: T, changed: Changed) -> T:
        """Read the present state of what changed. Doing so twice, or out of order, does no harm."""

    @contextmanager
    def current(self) -> Iterator[T]:
        """The cache, with every committed change, and unchanging while it is held."""
        with self.site.database.read() as connection:
            site_id, revision, _ = changes.position(connection)
        with self._lock:
            if (site_id, revision) != (self._site_id, self._revision):
                with self.site.database.read() as connection:
                    self._catch_up(connection)
            yield self._state

    def latest(self) -> T:
        """The cache, with every committed change. For a state that guards itself against later ones."""
        with self.current() as state:
            return state

    def _catch_up(self, connection: Connection) -> None:
        position = changes.position(connection)
        followed = self._imported if self.imports else self._revision
        in_log = position.pruned_to <= followed and self._revision <= position.revision
        if position.site_id != self._site_id or not in_log:
            self._adopt(self._start(connection, position))
        if position.revision > self._revision:
            changed = changes.between(connection, self._revision, position.revision, self.kinds)
            if Change.IMPORT_ENDED in changed:
                changed |= changes.between(connection, self._imported, position.revision, [Change.IMPORTED])
            self._apply(connection, changed)
            self._revision = position.revision
            if Change.IMPORT_ENDED in changed:
                self._imported = position.revision

    def _apply(self, connection: Connection, changed: Changed) -> None:
        if changed:
            self._state = self.apply(connection, self._state, changed)
            self._drift += sum(map(len, changed.values()))
            self._changed_at = time.time()

    def _adopt(self, loaded: _Loaded[T]) -> None:
        self._state, self._site_id, self._revision, self._loaded_at = loaded
        self._imported, self._drift = self._revision, 0

    def _start(self, connection: Connection, position: Position) -> _Loaded[T]:
        with self._files:
            try:
                if stamp := self._stamp(position):
                    state = self.load(connection, self._folder)
                    return _Loaded(state, position.site_id, stamp["revision"], stamp["at"])
            except DBAPIError:
                raise
            except Exception as error:  # damage shows as any error at all
                log.warning("The %s snapshot is unusable, so it is rebuilt: %r", self.name, error)
        return self._load_afresh(connection, position)

    def _stamp(self, position: Position) -> dict[str, Any] | None:
        """The snapshot's, if there is one from which the log leads to this position."""
        if not (self._folder / _STAMP).exists():
            return None
        stamp: dict[str, Any] = json.loads((self._folder / _STAMP).read_text())
        fresh = stamp["identity"] == self._identity(position) and time.time() - stamp["at"] < _FRESH_SECONDS
        return stamp if fresh and position.pruned_to <= stamp["revision"] <= position.revision else None

    def _identity(self, position: Position) -> list[Any]:
        return [position.site_id, version("reeltag"), self.layout]

    def _load_afresh(self, connection: Connection, position: Position, complete: bool = False) -> _Loaded[T]:
        now = time.time()
        state, worth_saving = self.load(connection, None), videos.count(connection) >= SNAPSHOT_VIDEOS
        if complete and worth_saving:
            self.complete(state)
        with self._files:
            shutil.rmtree(self._folder, ignore_errors=True)
            try:
                if worth_saving:
                    self._folder.mkdir()
                    self.save(state, self._folder)
                    stamp = {"identity": self._identity(position), "revision": position.revision, "at": now}
                    (self._folder / _STAMP).write_text(json.dumps(stamp))  # last: it vouches for the rest
            except OSError as error:
                log.warning("The %s snapshot could not be written: %s", self.name, error)
                shutil.rmtree(self._folder, ignore_errors=True)
        return _Loaded(state, position.site_id, position.revision, now)

    def tend(self) -> None:
        """Call every second or so: takes in imports, and renews the snapshot when that is due."""
        while self._take_one_import():
            time.sleep(0.002)  # lets a waiting request have the lock
        now = time.time()
        # Replaced videos take up memory until a renewal, so a site that is never quiet gets one too.
        drifted = self._drift > (_DRIFT if now - self._changed_at > _QUIET_SECONDS else 25 * _DRIFT)
        if (drifted or now - self._loaded_at > _FRESH_SECONDS) and now > self._next_renewal:
            self._next_renewal = now + _RETRY_SECONDS
            self._renew()

    def _renew(self) -> None:
        try:
            in_short_lived_process(_renew_snapshot, type(self), self.site.settings)
        except Exception:
            with self._files:  # it may hold erased data
                shutil.rmtree(self._folder, ignore_errors=True)
            raise
        with self.site.database.read() as connection:
            fresh = self._start(connection, changes.position(connection))
        with self._lock:
            self._adopt(fresh)

    def _take_one_import(self) -> bool:
        with self._lock, self.site.database.read() as connection:
            self._catch_up(connection)
            revision = changes.next_import(connection, self._imported) if self.imports else None
            if revision is not None:
                self._apply(
                    connection, changes.between(connection, self._imported, revision, [Change.IMPORTED])
                )
            self._imported = revision or self._revision
            return revision is not None


def _renew_snapshot(kind: type[Follower[Any]], settings: Settings) -> None:
    with open_site(settings) as site, site.database.read() as connection:
        kind(site)._load_afresh(connection, changes.position(connection), complete=True)
