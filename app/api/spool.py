"""The files of one request, on their way into the store of uploads."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from app.errors import InvalidInput, ReeltagError, TooLarge, Unavailable, UnreadableMedia
from app.media.limits import MAX_PICTURES
from app.service import uploads as upload_service
from app.service.uploads import Media
from app.storage.database import Outage
from app.storage.site import Site


class Spool:
    """When there is no room, it drops the files and lets the rest pass, so the form can still be read."""

    def __init__(self, site: Site) -> None:
        self.began = time.time()
        self.size = 0
        self._site = site
        self._sizes: dict[str, list[int]] = defaultdict(list)
        self._field = ""
        self._paths: list[Path] = []
        self._file: BinaryIO | None = None
        self._room: int | None = None
        self._counted = 0
        self._refusal: ReeltagError | None = None

    def begin(self, field: str) -> None:
        if len(self._sizes[field]) == MAX_PICTURES:
            raise TooLarge(
                f"The form has more than {MAX_PICTURES} frames. Send a few, spread over the video."
            )
        self._field = field
        self._sizes[field].append(0)

    def write(self, data: bytes | memoryview) -> None:
        self._sizes[self._field][-1] += len(data)
        self.size += len(data)
        if self._refusal or not data:
            return
        if self._room is None:
            self._room = upload_service.room(self._site)
        uploads = self._site.uploads
        self._counted += len(data)
        with self._refusing():
            if uploads.arriving(len(data)) > self._room:
                raise Unavailable(upload_service.NO_ROOM)
            if len(data) > uploads.room():
                raise Outage.of("The store of uploads", "its disk is nearly full")
            if self._file is None:
                self._paths.append(uploads.new_path())
                self._file = self._paths[-1].open("wb")
            self._file.write(data)

    def end(self, optional: bool = False) -> None:
        """An optional file that is empty was never sent."""
        with self._refusing():
            self._close()
        if optional and not self._sizes[self._field][-1]:
            self._sizes[self._field].pop()

    def media(self) -> Media | None:
        sent = {field: sizes for field, sizes in self._sizes.items() if sizes}
        if len(sent) > 1 or len(sent.get("video", ())) > 1:
            raise InvalidInput("Send one `video`, or several `frames`, but not both.")
        for field, sizes in sent.items():
            if not all(sizes):
                raise UnreadableMedia("The file is empty. Check that the upload was complete.")
            return Media(field, [path.name for path in self._paths], self.size, self.began, self._refusal)
        return None

    def discard(self) -> None:
        with suppress(OSError):
            self._close()
        self._site.uploads.delete([path.name for path in self._paths])
        self._paths = []
        self.release()

    def release(self) -> None:
        """The bytes no longer count as arriving."""
        counted, self._counted = self._counted, 0
        self._site.uploads.arriving(-counted)

    def _close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (Unavailable, OSError) as error:
            self._refusal = (
                error if isinstance(error, Unavailable) else Outage.of("The store of uploads", error)
            )
            self.discard()
