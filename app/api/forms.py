"""Receives a form, writing its files straight into the store of uploads."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from contextlib import asynccontextmanager
from urllib.parse import parse_qsl

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic_core import from_json
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from app.api.access import MAX_JSON_BYTES
from app.api.spool import Spool
from app.errors import InvalidInput, TooLarge
from app.service.uploads import Media
from app.storage.site import Site

MAX_TEXT_BYTES = 5 << 20
MAX_PARTS = 1_000
FILE_FIELDS = ("video", "frames")
_BLOCK_BYTES = 1 << 20


async def _feed(request: Request, take: Callable[[bytes], object]) -> None:
    """In large blocks and in a thread, so that a slow disk holds up no other request."""
    chunks, size = [], 0
    async for chunk in request.stream():
        chunks.append(chunk)
        if (size := size + len(chunk)) >= _BLOCK_BYTES or (size and not chunk):  # an empty chunk is the last
            await run_in_threadpool(take, b"".join(chunks))
            chunks, size = [], 0


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    if unknown := [f"`{name:.80}`" for name in names if name not in known]:
        raise InvalidInput(f"Unknown: {', '.join(unknown[:5])}. The fields are {', '.join(known)}.")


def is_json(request: Request) -> bool:
    return parse_options_header(request.headers.get("content-type", ""))[0].lower() == b"application/json"


async def read_json(request: Request) -> dict[str, object]:
    """On a route that also takes files, whose limits are far above those on text."""
    body = bytearray()
    async for chunk in request.stream():
        request.state.spend_text(len(chunk))
        body += chunk
        if len(body) > MAX_JSON_BYTES:
            raise TooLarge(f"The JSON is past the limit of {MAX_JSON_BYTES:,} bytes. Send less.")
    try:
        fields = from_json(body)
    except ValueError as error:
        raise InvalidInput(f"The JSON is malformed: {error}.") from None
    if not isinstance(fields, dict):
        raise InvalidInput("Send a JSON object, with at least the field `user_id`.")
    if files := fields.keys() & FILE_FIELDS:
        raise InvalidInput(f"`{min(files)}` is a file, which only multipart/form-data can carry.")
    return fields


class Received:
    def __init__(self, spool: Spool) -> None:
        self.fields: dict[str, list[str]] = defaultdict(list)
        self.filename = ""
        self._spool = spool
        self._text = bytearray()
        self._header = [b"", b""]
        self._disposition = b""
        self._name = self._part_filename = ""
        self._parts = self._text_bytes = 0
        self._complete = False

    def media(self) -> Media | None:
        return self._spool.media()

    async def read(self, request: Request, bare_file: bool) -> None:
        kind, options = parse_options_header(request.headers.get("content-type", ""))
        try:
            if kind == b"multipart/form-data":
                await self._read_multipart(request, options.get(b"boundary", b""))
            elif bare_file:
                await run_in_threadpool(self._spool.begin, "video")
                await _feed(request, self._spool.write)
                await run_in_threadpool(self._spool.end)
            elif kind == b"application/x-www-form-urlencoded":
                async for chunk in request.stream():
                    self._write(chunk, 0, len(chunk))
                request.state.spend_text(self._text_bytes)
                for name, value in parse_qsl(
                    self._text.decode(), True, errors="strict", max_num_fields=MAX_PARTS
                ):
                    self.fields[name].append(value)
            else:
                raise InvalidInput(
                    "Send multipart/form-data or application/json, with at least the field `user_id`."
                )
        except UnicodeDecodeError:
            named = f"The text field `{self._name:.80}`" if self._name else "A text field"
            raise InvalidInput(f"{named} is not UTF-8. Files go in `video` or `frames`.") from None
        except (FormParserError, ValueError) as error:
            raise InvalidInput(f"The form is malformed: {error}.") from None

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
        try:
            await _feed(request, parser.write)
        finally:
            request.state.spend_text(self._text_bytes)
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
        self._name, self._text = options.get(b"name", b"").decode(), bytearray()
        if self._name in FILE_FIELDS:
            self._spool.begin(self._name)

    def _write(self, data: bytes, start: int, end: int) -> None:
        if self._name in FILE_FIELDS:
            self._spool.write(memoryview(data)[start:end])
        else:
            self._count_text(end - start)
            self._text += data[start:end]

    def _end_part(self) -> None:
        if self._name not in FILE_FIELDS:
            self.fields[self._name].append(self._text.decode())
            return
        self._spool.end(optional=not self._part_filename)  # a browser's file input may be left blank
        if self._name == "video" and self._part_filename:
            self.filename = self._part_filename


@asynccontextmanager
async def receiving(request: Request, site: Site, bare_file: bool = False) -> AsyncIterator[Received]:
    """The files are deleted unless the block ends well. With `bare_file`, the body may be the file itself."""
    spool = Spool(site)
    try:
        await (received := Received(spool)).read(request, bare_file)
        if spool.size:
            site.meter.observe("stage_seconds", "receive", time.time() - spool.began)
        yield received
    except BaseException:
        await asyncio.shield(run_in_threadpool(spool.discard))
        raise
    finally:
        spool.release()
