"""Bulk import: all tags first, so that they are usable at once, and then the media."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from app.errors import InvalidInput, TooLarge
from app.importers.rows import BadRow, Row
from app.records import Subscription, VideoRecord
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.storage import assets, changes, users, videos, writing
from app.storage.assets import MediaFeatures
from app.storage.changes import Change
from app.storage.merging import Bulk, WriteStatus
from app.storage.site import Site, new_id

_BATCH = 500  # short transactions let a running service write in between
_MEDIA_BATCH = 32


@dataclass
class Import:
    site: Site
    refuse: Callable[[BadRow], None]
    progress: Progress
    visibility: str | None = None
    """For videos that state none."""
    dry_run: bool = False
    summary: Counter[str] = field(default_factory=Counter)
    _media: dict[str, Path] = field(default_factory=dict)
    _began: float = field(default_factory=time.time)

    def add(self, rows: Iterable[Row]) -> None:
        try:
            for batch in batches(rows, _BATCH):
                self._add(batch)
                self.progress(f"Importing: {self.summary.total():,} rows")
        finally:
            if not self.dry_run:
                with self.site.database.revise() as connection:
                    changes.log(connection, Change.IMPORT_ENDED)

    def _add(self, batch: list[Row]) -> None:
        records = [row for row in batch if isinstance(row, VideoRecord)]
        followed = [row for row in batch if isinstance(row, Subscription)]
        bulk = Bulk(self._began, (self.visibility or "").strip().lower() or None)
        with self.site.database.revise() as connection:
            outcomes = writing.put(connection, records, bulk)
            subscribed = users.subscribe(connection, followed) if followed else 0
            if self.dry_run:
                connection.rollback()
        for record, outcome in zip(records, outcomes, strict=True):
            if outcome == WriteStatus.INCOMPLETE:
                self._refuse(BadRow(f"video {record.id}", "a new video needs a user_id; give one, or --user"))
                continue
            self.summary[outcome] += 1
            if record.media and outcome != WriteStatus.IGNORED:
                self._media[record.id] = record.media
        self.summary.update(
            ["subscriptions"] * subscribed + [WriteStatus.IGNORED] * (len(followed) - subscribed)
        )
        for row in batch:
            if isinstance(row, BadRow):
                self._refuse(row)

    def _refuse(self, row: BadRow) -> None:
        self.summary["refused"] += 1
        self.refuse(row)

    def _unread_media(self) -> list[tuple[str, Path, str]]:
        """Each video's id and file, and a mark of the file, unless its keyframes came from it or the API."""
        with self.site.database.read() as connection:
            stored = videos.find(connection, self._media)
            found = assets.find(connection, (video.asset_id for video in stored.values()))
        read = {
            video.id: found[video.asset_id].source for video in stored.values() if video.asset_id in found
        }
        unread = []
        for key, path in list(self._media.items()):
            try:
                status = path.stat()
            except OSError as error:  # it was there when its row was read
                self._refuse(BadRow(str(self._media.pop(key)), f"{error.strerror}; import its row again"))
                continue
            if read.get(key, "") not in (None, mark := f"{status.st_size}:{status.st_mtime_ns}"):
                unread.append((key, path, mark))
        return unread

    def read_media(self) -> None:
        unread = self._unread_media()
        if self.dry_run or not unread:
            self.summary["media to read"] = len(unread)
            return
        from app.service import vectors  # loads the model runtime
        from app.service.extraction import ExtractionPipeline

        space = vectors.active_space(self.site)
        with (
            ExtractionPipeline(self.site) as pipeline,
            ThreadPoolExecutor(self.site.settings.lanes + 1) as pool,
        ):

            def read(path: Path) -> MediaFeatures | None:
                try:
                    return pipeline.read([path], space)
                except (InvalidInput, TooLarge) as error:
                    self._refuse(BadRow(str(path), str(error)))
                    return None

            for done, batch in enumerate(batches(unread, _MEDIA_BATCH)):
                self.progress(f"Tags are in. Reading media: {done * _MEDIA_BATCH:,} of {len(unread):,}")
                self._store(batch, list(pool.map(read, [path for _, path, _ in batch])))

    def finish_encoding(self) -> None:
        """Visual words need their codebook, which is learned from the keyframes that have just come in."""
        if self._media and not self.dry_run:
            from app.service import vectors

            vectors.align(self.site, self.progress)

    def extract_slowly(self, awaited_only: bool = False) -> None:
        if self._media and not self.dry_run:
            from app.service import slow_files

            slow_files.extract(self.site, self._media, self.progress, awaited_only)

    def _store(self, batch: list[tuple[str, Path, str]], extracted: list[MediaFeatures | None]) -> None:
        with self.site.database.revise() as connection:
            stored = videos.find(connection, (video_id for video_id, _, _ in batch))
            held = assets.find(connection, (v.next_asset_id or v.asset_id for v in stored.values()))
            sent = {asset.id for asset in held.values() if not asset.source and not asset.error}
            for (video_id, _, mark), features in zip(batch, extracted, strict=True):
                video = stored.get(video_id)
                if features and video and (video.next_asset_id or video.asset_id) not in sent:
                    assets.create(connection, asset_id := new_id(), video.user_id, mark)
                    assets.fill(connection, asset_id, features)
                    assets.attach(connection, video_id, asset_id)
                    self.summary["media read"] += 1
            changes.log(connection, Change.IMPORT_ENDED)  # training waits until imports have gone quiet
