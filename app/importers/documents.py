"""JSON, a value a line or a whole file. Each value is reeltag's own record, or a platform's reply."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from pydantic_core import from_json

from app.errors import InvalidInput
from app.importers import columns, files, peertube, privacy, rows, youtube, ytdlp
from app.importers.options import Options
from app.importers.rows import BadRow, Row

MAX_DOCUMENT = 128_000_000  # characters; unlike JSON Lines, a document is held in memory whole
MAX_BRACKETS = 5_000_000  # a list of two characters takes over 60 bytes
_MAX_DEPTH = 5  # of lists within lists, or objects within objects
_NOT_SPACE = re.compile(r"\S")


def read(path: Path, options: Options) -> Iterator[Row]:
    reader = _Reader(path, options)
    with files.refusing(path):
        for where, value in (_lines if _is_lines(path, options) else whole_values)(path, options):
            if isinstance(value, BadRow):
                yield value
            else:
                yield from reader.records(where, value)


def _is_lines(path: Path, options: Options) -> bool:
    with files.open_text(path, options, "replace") as text:
        top = [line.strip() for line in islice(filter(str.strip, files.lines(text)), 10)]
    if not top or top[0] == "{" or top[0].startswith("["):
        return False
    return any(line.startswith("{") and line.endswith("}") for line in top)


def _lines(path: Path, options: Options) -> Iterator[tuple[str, object]]:
    name = str(path)
    with files.open_text(path, options, "surrogateescape") as text:
        for number, line in enumerate(files.lines(text), 1):
            if not line.isspace():
                where = f"{name}, line {number}"
                yield where, _parsed(where, line)


def _parsed(where: str, line: str) -> object:
    if len(line) > files.MAX_LINE:
        return BadRow(where, files.LONG_LINE)
    try:
        return from_json(line.lstrip("\ufeff").encode())  # joined files have a byte-order mark each
    except UnicodeError:
        return BadRow(where, files.WRONG_ENCODING)
    except ValueError as error:
        return BadRow(where, f"it is not JSON: {str(error).replace('line 1 ', '')}")


def whole_values(path: files.File, options: Options) -> list[tuple[str, object]]:
    """One value, or several in a row, as appending an API's pages to a file leaves them."""
    with files.open_text(path, options) as file:
        text = file.read(MAX_DOCUMENT + 1)
    if len(text) > MAX_DOCUMENT or text.count("[") + text.count("{") > MAX_BRACKETS:
        raise InvalidInput(
            f"{path}: one JSON document may have {MAX_DOCUMENT:,} characters "
            f"and {MAX_BRACKETS:,} opening brackets. Use JSON Lines."
        )
    values: list[tuple[str, object]] = []
    decoder, line, counted, end = json.JSONDecoder(), 1, 0, 0
    while start := _NOT_SPACE.search(text, end):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise InvalidInput(f"{path}: it is not JSON ({error}). Mend it, or export it again.") from error
        values.append((f"{path}, line {line}", value))
    return values


class _Reader:
    def __init__(self, path: Path, options: Options) -> None:
        self._path, self._folder, self._options = path, path.parent, options
        self._layout = lru_cache(256)(partial(columns.by_name, options=options))

    def records(self, where: str, value: object, depth: int = 0) -> Iterator[Row]:
        listed = value if isinstance(value, list) else _entries(value)
        if listed is None or depth == _MAX_DEPTH:
            yield from self._record(where, value)
            return
        for number, entry in enumerate(listed, 1):
            yield from self.records(f"{where}, item {number}", entry, depth + 1)

    def _record(self, where: str, value: object) -> Iterator[Row]:
        if not isinstance(value, dict):
            yield BadRow(where, "it is not a JSON object with id, user_id and tags")
        elif "user_id" in value:
            yield from self._own(where, value)
        elif youtube.wrote(value):
            yield from youtube.records(where, value, self._options)
        elif ytdlp.wrote(value):
            yield from ytdlp.records(where, value, self._path, self._options)
        elif peertube.wrote(value):
            yield from peertube.records(where, value, self._options)
        else:
            yield from self._own(where, value)

    def _own(self, where: str, value: dict[str, object]) -> Iterator[Row]:
        try:
            layout = self._layout(tuple(value))
        except ValueError as error:
            yield BadRow(where, str(error))
            return
        values = list(value.values())
        fields = {field: values[position] for field, position in layout.fields.items()}
        is_video = "id" in fields or "channel_id" not in fields
        if is_video and "tags" not in fields and self._options.columns.get("tags") != "":
            yield BadRow(where, "it has no tags; give [] for a video without any")
        else:
            try:
                fields["visibility"] = privacy.strictest(
                    stated
                    for position, column in layout.privacy_columns(self._options).items()
                    for stated in self._statements(column, values[position])
                )
            except privacy.Doubt as doubt:
                yield BadRow(where, str(doubt))
            else:
                yield from rows.laid_out(where, fields, layout, self._options, self._folder)

    def _statements(self, column: privacy.Column, value: object, depth: int = 0) -> list[str | None]:
        """What a value says of privacy. A key within it counts under its path, as `status.privacyStatus`."""
        if not isinstance(value, dict) or depth == _MAX_DEPTH:
            try:
                return [column.statement(value)]
            except privacy.Doubt:
                if "visibility" not in self._options.columns:
                    raise
                return []
        found = [
            stated
            for name, inner in value.items()
            for stated in self._statements(self._inner(f"{column.heading}.{name}"), inner, depth + 1)
        ]
        unread = value and not any(found) and column.kind == "privacy" and column.certain
        return ["restricted"] if unread else found

    def _inner(self, path: str) -> privacy.Column:
        return privacy.column(path, chosen=path == self._options.columns.get("visibility"))


def _entries(value: object) -> list[object] | None:
    """The list in a page of YouTube's or PeerTube's API, or in a playlist of yt-dlp."""
    if isinstance(value, dict) and "user_id" not in value:
        for name in ("items", "data", "entries"):
            if isinstance(entries := value.get(name), list) and ("id" not in value or "_type" in value):
                return entries
    return None
