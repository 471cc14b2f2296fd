import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from app.errors import InvalidInput
from app.importers.source import BadRow
from tests.damage import damaged

CHANNEL = "UC" + "a" * 22
VIDEOS = [{"id": f"video-{at:05}", "user_id": CHANNEL, "tags": [f"tag {at}"]} for at in range(30)]
LINES = "".join(json.dumps(video) + "\n" for video in VIDEOS).encode()
TABLE = [["id", "user_id", "tags"], *([video["id"], CHANNEL, *video["tags"]] for video in VIDEOS)]


def text(rows):
    csv.writer(saved := io.StringIO()).writerows(rows)
    return saved.getvalue().encode()


def archive(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def takeout():
    header = [
        "Video ID",
        "Length (ms)",
        "Channel",
        "Tag 1",
        "Title (Original)",
        "Privacy",
        "State",
        "Created",
    ]
    rows = [[key, 9, CHANNEL, tag, "Rye", "Private", "Done", "2024-01-31"] for key, _, tag in TABLE[1:]]
    return archive({"videos.csv": text([header, *rows])})


PLAIN = {
    "a.jsonl": LINES,
    "a.csv": text(TABLE),
    "a.info.json": json.dumps(
        {"id": "v", "extractor": "youtube", "channel_id": CHANNEL, "tags": ["a"]}
    ).encode(),
}
PACKED = {"a.jsonl.gz": gzip.compress(LINES, mtime=0), "a.xlsx": workbook(), "takeout.zip": takeout()}


@pytest.mark.parametrize("name", PLAIN | PACKED)
def test_damage_is_reported_and_never_changes_the_rows_of_a_file_with_a_checksum(load, name):
    content, reported = (PLAIN | PACKED)[name], 0
    clean = load(name, content)
    for data in damaged(content, 60):
        try:
            rows = load(name, data)
        except InvalidInput:
            reported += 1
            continue
        reported += any(isinstance(row, BadRow) for row in rows)
        assert name in PLAIN or rows == clean
    assert reported > 30
