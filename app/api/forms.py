"""Receives a form, writing its files straight into the store of uploads."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
from urllib.parse import parse_qsl

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from app.errors import InvalidInput, TooLarge, UnreadableMedia
from app.media.limits import MAX_PICTURES
from app.service.suggesting import Media
from app.storage.uploads import Uploads

MAX_TEXT_BYTES = 5 << 20
MAX_PARTS = 1_000
FILE_FIELDS = ("video", "frames")


class Received:
    def __init__(self, uploads: Uploads) -> None:
        self.fields: dict[str, list[str]] = defaultdict(list)
        self.filename = ""
        self._uploads = uploads
        self._files: dict[str, list[Path]] = defaultdict(list)
        self._sink: BinaryIO = BytesIO()
        self._header = [b"", b""]
        self._disposition = b""
        self._name = self._part_filename = ""
        self._parts = self._text_bytes = 0
        self._complete = False

    def media(self) -> Media | None:
        files = {field: paths for field, paths in self._files.items() if paths}
        if len(files) > 1 or len(files.get("video", ())) > 1:
            raise InvalidInput("Send one `video`, or several `frames`, but not both.")
        for field, paths in files.items():
            sizes = [path.stat().st_size for path in paths]
            if not all(sizes):
                raise UnreadableMedia("The file is empty. Check that the upload was complete.")
            return Media(field, [path.name for path in paths], sum(sizes))
        return None

    def discard(self) -> None:
        self._uploads.delete([path.name for paths in self._files.values() for path in paths])

    async def read(self, request: Request, bare_file: bool) -> None:
        kind, options = parse_options_header(request.headers.get("content-type", ""))
        try:
            if kind == b"multipart/form-data":
                return await self._read_multipart(request, options.get(b"boundary", b""))
            if not bare_file and kind != b"application/x-www-form-urlencoded":
                raise InvalidInput("Send a form, as multipart/form-data, with at least the field `user_id`.")
            self._open("video" if bare_file else "")
            async for chunk in request.stream():
                self._write(chunk, 0, len(chunk))
            if isinstance(self._sink, BytesIO):
                for name, value in parse_qsl(
                    self._sink.getvalue().decode(), True, errors="strict", max_num_fields=MAX_PARTS
                ):
                    self.fields[name].append(value)
        except UnicodeDecodeError:
            raise InvalidInput("A text field is not UTF-8. Files go in `video` or `frames`.") from None
        except (FormParserError, ValueError) as error:
            raise InvalidInput(f"The form is malformed: {error}.") from None
        finally:
            self._sink.close()
        return None

    async def _read_multipart(self, request: Request, boundary: bytes) -> None:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._add_to_header(0, data[start:end]),
                "on_header_value": lambda data, start, end: self._add_to_header(1, data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": self._write,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "_complete", True),
            },
        )
        async for chunk in request.stream():
            parser.write(chunk)
        if not self._complete:
            raise InvalidInput("The form ends before its closing boundary. Send it again.")

    def _count_text(self, size: int) -> None:
        self._text_bytes += size
        if self._text_bytes > MAX_TEXT_BYTES:
            raise TooLarge(
                f"The form's text is past {MAX_TEXT_BYTES:,} bytes. Files go in `video` or `frames`."
            )

    def _add_to_header(self, side: int, data: bytes) -> None:
        self._count_text(len(data))
        self._header[side] += data

    def _end_header(self) -> None:
        if self._header[0].lower() == b"content-disposition":
            self._disposition = self._header[1]
        self._header = [b"", b""]

    def _begin_part(self) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise TooLarge(f"The form has more than {MAX_PARTS:,} fields. Send fewer.")
        options = parse_options_header(self._disposition)[1]
        self._disposition = b""
        self._part_filename = options.get(b"filename", b"").decode(errors="replace")
        self._open(options.get(b"name", b"").decode())

    def _open(self, name: str) -> None:
        self._name, self._sink = name, BytesIO()
        if name in FILE_FIELDS:
            if len(self._files[name]) == MAX_PICTURES:
                raise TooLarge(
                    f"The form has more than {MAX_PICTURES} frames. Send a few, spread over the video."
                )
            self._files[name].append(path := self._uploads.new_path())
            self._sink = path.open("wb")

    def _write(self, data: bytes, start: int, end: int) -> None:
        if self._name not in FILE_FIELDS:
            self._count_text(end - start)
        self._sink.write(memoryview(data)[start:end])

    def _end_part(self) -> None:
        if isinstance(self._sink, BytesIO):
            self.fields[self._name].append(self._sink.getvalue().decode())
        elif not self._sink.tell() and not self._part_filename:  # a browser's file input, left blank
            self._files[self._name].pop().unlink()
        elif self._name == "video":
            self.filename = self._part_filename
        self._sink.close()


@asynccontextmanager
async def receiving(request: Request, uploads: Uploads, bare_file: bool = False) -> AsyncIterator[Received]:
    """The files are deleted unless the block ends well. With `bare_file`, the body may be the file itself."""
    received = Received(uploads)
    try:
        await received.read(request, bare_file)
        yield received
    except BaseException:
        received.discard()
        raise
