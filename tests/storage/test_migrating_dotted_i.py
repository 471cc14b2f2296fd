"""Schema 0002 folded İ to an i with a second dot. Its kept site is given such tags, as it stored them."""

import json
from base64 import b64decode, b64encode
from contextlib import closing
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient
from pydantic import SecretStr
from sqlalchemy import LargeBinary, MetaData

from app.api.application import create_app
from app.service import exports
from app.storage import schema
from app.storage.database import Database
from app.storage.keys import digest
from app.storage.migrate import upgrade
from app.storage.site import open_site
from tests.calls import names, quiet
from tests.fixtures.write import FOLDER, settings_at
from tests.servers import ADMIN

KEPT = FOLDER / "0002"
ISTANBUL, IZMIR, IL = (name.casefold() for name in ("İstanbul", "İzmir", "İl"))
VISUAL = json.dumps({"seconds": [0], "site_tags": [[IZMIR, 0.5, 0]]}).encode()
ADDED = [
    ("videos", {"id": "tr", "user_id": "u9", "asset_id": None, "tags": ["İstanbul", "istanbul", "İzmir"]}),
    *(
        ("preferences", {"user_id": "u9", "digest": digest(tag), "tag": tag, "spelling": spelling})
        for tag, spelling in ((ISTANBUL, "İstanbul"), ("istanbul", "istanbul"), (IZMIR, "İzmir"))
    ),
    ("feedback", {"video_id": "tr", "user_id": "u9", "shown": [ISTANBUL, "istanbul"], "taken": [ISTANBUL]}),
    ("suggestions", {"id": "tr", "shown": [IZMIR], "sighting": b64encode(VISUAL).decode()}),
    ("tag_vectors", {"tag": IZMIR}),
    ("classifiers", {"tag": IZMIR}),
    ("pairs", {"instance": IZMIR, "category": IL}),
    ("categories", {"name": IL, "tags": [IZMIR, ISTANBUL]}),
    ("category_videos", {"category": IL}),
]


def kept_rows():
    with ZipFile(KEPT / "backup.zip") as archive:
        return [
            (file.removesuffix(".jsonl"), json.loads(line))
            for file in archive.namelist()
            if file.endswith(".jsonl")
            for line in archive.read(file).splitlines()
        ]


def added_rows():
    """Each is its table's first row, with other values."""
    first = dict(reversed(kept_rows()))
    return [(name, first[name] | row) for name, row in ADDED]


@pytest.fixture
def settings(tmp_path):
    return settings_at(tmp_path / "data")


def check_one_tag(site):
    def column(table, name, /, **where):
        with site.database.read() as connection:
            return [row[name] for row in connection.execute(table.select().filter_by(**where)).mappings()]

    assert column(schema.feedback, "shown", video_id="tr") == [["istanbul"]]
    assert column(schema.feedback, "taken", video_id="tr") == [["istanbul"]]
    assert column(schema.suggestions, "shown", id="tr") == [["izmir"]]
    assert json.loads(*column(schema.suggestions, "visual", id="tr"))["site_tags"] == [["izmir", 0.5, 0]]
    assert sorted(column(schema.tag_vectors, "tag")) == ["izmir", "pottery"]
    assert {"izmir", IZMIR} & set(column(schema.classifiers, "tag")) == {"izmir"}
    assert column(schema.pairs, "category", instance="izmir") == ["il"]
    assert column(schema.categories, "tags", name="il") == [["izmir", "istanbul"]] * 2  # of two models
    assert len(column(schema.category_videos, "video_id", category="il")) == 2
    assert column(schema.categories, "name", name=IL) == []
    with TestClient(create_app(site), headers=ADMIN) as api:
        assert api.get("/videos/tr").json()["tags"] == ["İstanbul", "İzmir"]
        assert names(api.get("/tags?prefix=ist&user_id=u9").json()) == ["İstanbul"]
        assert api.get("/users/u9/profile").json()["pinned"] == ["istanbul", "İzmir"]
        api.put("/users/u9/dismissed/izmir").raise_for_status()
        api.delete("/users/u9/pinned/İSTANBUL").raise_for_status()
        assert api.get("/users/u9/profile").json()["pinned"] == []


def insert(connection, rows):
    (old := MetaData()).reflect(connection)
    for table in old.sorted_tables:
        binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
        for row in (row for name, row in rows if name == table.name):
            decoded = {key: b64decode(row[key]) for key in binary if row[key]}
            given = {key: value for key, value in row.items() if value is not None}
            connection.execute(table.insert(), given | decoded)


def test_a_released_site_opens_with_one_tag_for_both_spellings(settings):
    with ZipFile(KEPT / "data.zip") as archive:
        archive.extractall(settings.data_dir)
    with (
        closing(Database(f"sqlite:///{settings.data_dir}/reeltag.db")) as old,
        old.write_alone() as connection,
    ):
        insert(connection, added_rows())
    with open_site(settings) as site:
        check_one_tag(site)


def test_so_does_one_on_postgresql(settings, postgres):
    with closing(Database(url := postgres.new_database())) as old, old.write_alone() as connection:
        upgrade(connection, "0002")
        insert(connection, kept_rows() + added_rows())
    with open_site(settings.model_copy(update={"database_url": SecretStr(url)})) as site:
        check_one_tag(site)


def test_its_backup_restores_likewise(either_site, tmp_path):
    added = added_rows()
    with ZipFile(KEPT / "backup.zip") as kept, ZipFile(tmp_path / "backup.zip", "w") as archive:
        for file in kept.namelist():
            lines = (json.dumps(row) + "\n" for name, row in added if file == f"{name}.jsonl")
            archive.writestr(file, kept.read(file) + "".join(lines).encode())
    exports.restore(either_site, tmp_path / "backup.zip", quiet)
    check_one_tag(either_site)
