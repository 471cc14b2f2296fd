"""Folders of yt-dlp, and the exports of Google Takeout and PeerTube as folders or zip archives."""

import os
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from app.errors import InvalidInput
from app.importers import (
    columns,
    documents,
    files,
    grids,
    header,
    peertube_export,
    rows,
    tables,
    takeout,
    ytdlp,
)
from app.importers.files import File
from app.importers.options import Options
from app.importers.rows import BadRow, Row
from app.records import VideoRecord

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl", ".ndjson", ".gz", ".zip")


def read(folder: Path, options: Options) -> Iterator[Row]:
    unlisted: list[OSError] = []
    paths = sorted(
        path
        for parent, _, names in os.walk(folder, onerror=unlisted.append)
        for name in names
        if not name.startswith("._") and (path := Path(parent, name)).is_file()  # "._": macOS's metadata
    )
    infos = [path for path in paths if path.name.lower().endswith(ytdlp.SUFFIX)]
    exported = _takeout(paths, options)
    accounts = [path.parent.parent for path in paths if path.match(peertube_export.VIDEOS)]
    if not infos and not accounts and exported is None:
        raise InvalidInput(
            f"{folder}: it holds neither yt-dlp's *.info.json files nor an export of YouTube or PeerTube. "
            "Name the files to import; `reeltag suggest` tags a folder of videos."
        )
    yield from _with_videos(list(exported or ()), folder, paths, options)
    for account in accounts:
        yield from peertube_export.read(account, options)
    for path in infos:
        try:
            yield from documents.read(path, options)
        except InvalidInput as error:
            yield _unreadable(path, error)
    yield from (
        BadRow(error.filename, f"the folder cannot be listed: {error.strerror}") for error in unlisted
    )


def read_archive(path: Path, archive: zipfile.ZipFile, options: Options) -> Iterator[Row]:
    parts = [part for part in archive.infolist() if not part.filename.startswith("__MACOSX/")]
    texts = [part for part in parts if part.filename.lower().endswith((".csv", ".json"))]
    files.check_expansion(
        path, sum(part.compress_size for part in texts), sum(part.file_size for part in texts)
    )
    try:
        for part in archive.infolist():
            archive.open(part).close()  # checks its name, since a damaged one would hide a table
        members = [zipfile.Path(archive, part.filename) for part in parts]
        exported = _takeout(members, options)
    except RuntimeError as error:  # encrypted, or packed by a method that zipfile lacks
        raise InvalidInput(f"{path}: {error}. Unpack it, and import the folder.") from error
    accounts = [
        zipfile.Path(archive, part.filename.removesuffix(peertube_export.VIDEOS))
        for part in parts
        if f"/{part.filename}".endswith(f"/{peertube_export.VIDEOS}")
    ]
    if not accounts and exported is None:
        raise InvalidInput(
            f"{path}: this archive is neither an xlsx workbook nor an export of YouTube or PeerTube. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    return chain(exported or (), *(peertube_export.read(account, options) for account in accounts))


def _takeout(candidates: Sequence[File], options: Options) -> Iterator[Row] | None:
    """The rows of the video and subscription tables among these files, if there are any."""
    found: list[header.Table] = []
    own_channels: set[str] = set()
    unreadable: list[BadRow] = []
    for file in candidates:
        if not file.name.lower().endswith(_TABLE_SUFFIXES):
            continue
        grid_choices = grids.delimited(file, options) if file.name.lower().endswith((".csv", ".tsv")) else []
        try:
            table = next(filter(None, (header.exported(grid, options) for grid in grid_choices)), None)
            top = header.top(grid_choices[0]) if grid_choices else []
        except InvalidInput as error:
            unreadable.append(_unreadable(file, error))
            continue
        if table:
            found.append(table)
        elif (
            len(top) == 2 and isinstance(top[1], grids.Line) and takeout.CHANNEL_ID.fullmatch(top[1].cells[0])
        ):
            own_channels.add(top[1].cells[0])  # channel.csv, under its translated name
        else:
            options.notify(
                f"{file}: passed over. If it holds videos or subscriptions, import it by its name."
            )
    if not found:
        for row in unreadable:
            options.notify(f"{row.where}: passed over, since {row.cause}")
        return None
    own_channels = own_channels or {channel for table in found for channel in _channels(table)}
    owner = options.user or (own_channels.pop() if len(own_channels) == 1 else None)
    readers = [
        tables.read(table, options if "id" in table.layout.fields else replace(options, user=owner), None)
        for table in found
    ]
    return chain(*readers, unreadable)


def _channels(table: header.Table) -> set[str]:
    """Those that own a table's videos."""
    fields = table.layout.fields
    lines = (line for line in table.body() if isinstance(line, grids.Line)) if "id" in fields else ()
    return {cell for line in lines for cell in line.cells[fields["channel_id"] :][:1]}


def _with_videos(
    exported: Sequence[Row], folder: Path, paths: Iterable[Path], options: Options
) -> Iterator[Row]:
    """Takeout names each video file after its title. Where two could be meant, neither is taken."""
    named: dict[str, list[Path]] = {}
    for path in paths:
        if path.suffix.lower() in ytdlp.VIDEO_SUFFIXES:
            named.setdefault(columns.key(path.stem), []).append(path)
    titles = Counter(map(_title_key, exported))
    for row in exported:
        title = _title_key(row)
        if isinstance(row, VideoRecord) and title and titles[title] == len(named.get(title, ())) == 1:
            [path] = named[title]
            yield from rows.video(
                str(path), {**dict(row), "media": path.relative_to(folder)}, options, folder
            )
        else:
            yield row


def _title_key(row: Row) -> str:
    return columns.key(row.title or "") if isinstance(row, VideoRecord) else ""


def _unreadable(file: File, error: InvalidInput) -> BadRow:
    return BadRow(str(file), str(error).removeprefix(f"{file}: "))
