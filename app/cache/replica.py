"""A cache in memory that follows the database: snapshot, then change log."""

import gc
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import Connection

from app.cache.snapshot import Loaded, Snapshot
from app.runtime.processes import in_short_lived_process
from app.runtime.settings import Settings
from app.storage import changes, videos
from app.storage.changes import Change, Changed, Position
from app.storage.site import Site, open_site

T = TypeVar("T")

SNAPSHOT_VIDEOS = 5_000
"""A smaller site loads from the database in about a second, and keeps no snapshot."""
_FRESH_SECONDS = 10 * 3600  # twice this is less than a day, within which erased data must go
_DRIFT = 20_000  # changes since the snapshot, after which a restart would be slow
_QUIET_SECONDS = 30
_RETRY_SECONDS = 600


class Replica(ABC, Generic[T]):
    name: ClassVar[str]
    kinds: ClassVar[frozenset[Change]]
    """The changes that a request waits for."""
    imports: ClassVar[bool] = False
    """Whether videos that are imported in bulk concern it."""
    keeps_erased: ClassVar[bool] = False
    """Whether the state keeps what was replaced or erased, so that only a new one is rid of it."""
    saved: ClassVar[bool] = True
    """Whether it keeps a snapshot."""
    format: ClassVar[int] = 0
    """A snapshot that was saved with another is not loaded."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._snapshot = Snapshot(site.settings.data_dir / "snapshots" / self.name, self.format)
        self._lock = Lock()
        self._state: T
        self._revision = self._imported = -1
        self._site_id = ""
        self._loaded_at = self._changed_at = self._next_renewal = 0.0
        self._drift = 0

    @abstractmethod
    def load(self, connection: Connection, snapshot: Path | None) -> T:
        """Raises if the snapshot is unusable."""

    def is_complete(self, state: T) -> bool:
        return True

    def complete(self, state: T) -> None:
        """Slow work that a snapshot should hold, and that a start does not wait for."""

    def save(self, state: T, snapshot: Path) -> None:
        raise NotImplementedError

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

    def _adopt(self, loaded: Loaded[T]) -> None:
        self._state, self._site_id, self._revision, at = loaded
        self._loaded_at = at if self.is_complete(self._state) else 0
        self._imported, self._drift = self._revision, 0

    def _start(self, connection: Connection, position: Position) -> Loaded[T]:
        if loaded := self._snapshot.read(position, lambda folder: self.load(connection, folder)):
            return loaded
        loaded = self._from_tables(connection, position)
        if self.saved and videos.count(connection) >= SNAPSHOT_VIDEOS:
            self._snapshot.write(loaded, self.save)
        else:
            self._snapshot.delete()
        return loaded

    def _from_tables(self, connection: Connection, position: Position) -> Loaded[T]:
        began = time.time()
        return Loaded(self.load(connection, None), position.site_id, position.revision, began)

    def maintain(self) -> None:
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
        began = time.time()
        try:
            in_short_lived_process(_renew_snapshot, type(self), self.site.settings)
        except Exception:
            self._snapshot.delete()  # it may hold erased data
            raise
        if not self.keeps_erased:
            self._loaded_at, self._drift = began, 0
            return
        with self.site.database.read() as connection:
            fresh = self._start(connection, changes.position(connection))
        with self._lock:
            self._adopt(fresh)
        spare_from_collection()

    def _write_snapshot(self) -> None:
        with self.site.database.read() as connection:
            began, position = time.time(), changes.position(connection)
            if videos.count(connection) < SNAPSHOT_VIDEOS:
                return self._snapshot.delete()
            if self.keeps_erased:
                self._adopt(self._from_tables(connection, position))
            self._catch_up(connection)
        self.complete(self._state)
        return self._snapshot.write(Loaded(self._state, self._site_id, self._revision, began), self.save)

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


def _renew_snapshot(kind: type[Replica[Any]], settings: Settings) -> None:
    with open_site(settings) as site:
        kind(site)._write_snapshot()


def spare_from_collection() -> None:
    """Keep the garbage collector off what is loaded now, which it would walk in the middle of a request."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
