"""`reeltag import` and `export`, on each database."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from app.cli import cli, console
from app.records import VideoRecord
from app.service import imports
from app.service import videos as video_service
from app.storage import schema, writing
from tests.clips import picture
from tests.servers import free_port, reeltag
from tests.stored import count, put


@pytest.fixture
def site(either_site):
    return either_site


@pytest.fixture
def run(site, monkeypatch):
    monkeypatch.setattr(
        console, "settings", lambda: site.settings.model_copy(update={"encoder": "visual-words"})
    )
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    def written(*lines):
        path = tmp_path / "videos.jsonl"
        path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
        return path

    return written


def videos(number):
    return [{"id": f"v{at}", "user_id": "u", "tags": ["a", f"tag {at}"]} for at in range(number)]


def test_dry_run_stores_nothing_and_a_second_import_changes_nothing(run, file, site):
    path = file(*videos(3), {"user_id": "u", "channel_id": "other"})
    assert run("import", path, "--dry-run").stdout == "Dry run: 3 created, 1 subscriptions.\n"
    assert count(site, schema.videos) == count(site, schema.subscriptions) == 0
    assert run("import", path).stdout == "Imported: 3 created, 1 subscriptions.\n"
    assert run("import", path).stdout == "Imported: 3 unchanged, 1 subscriptions.\n"
    assert (count(site, schema.videos), count(site, schema.subscriptions)) == (3, 1)


def test_bad_rows_are_named_and_the_rest_goes_in(run, file):
    result = run("import", file(*videos(2), "{not json", {"id": "x", "user_id": "u", "tags": ["\0"]}))
    assert (result.exit_code, result.stdout) == (1, "Imported: 2 created, 2 refused.\n")
    assert "3" in result.stderr and "NUL" in result.stderr


def test_interrupted_import_resumes(run, file, monkeypatch):
    def put_until_interrupted(connection, records, began, put=writing.put):
        outcomes = put(connection, records, began)
        if records[0].id == "v4":
            raise OSError("interrupted")
        return outcomes

    path = file(*videos(10))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="interrupted"):
        patch.setattr(imports, "_BATCH", 4)
        patch.setattr(writing, "put", put_until_interrupted)
        run("import", path)
    assert run("import", path).stdout == "Imported: 4 unchanged, 6 created.\n"


def test_media_is_read_once(run, file, site, tmp_path):
    (tmp_path / "still.jpg").write_bytes(picture(1))
    path = file({"id": "v", "user_id": "u", "tags": ["a"], "media": "still.jpg"})
    assert run("import", path).stdout == "Imported: 1 created, 1 media read.\n"
    assert run("import", path).stdout == "Imported: 1 unchanged.\n"
    assert video_service.describe(site, "v").media == "ready"


def test_media_that_vanishes_during_the_import_costs_only_itself(site, tmp_path):
    refused = []
    job = imports.Import(site, refused.append, lambda _: None)
    job.add([VideoRecord(id="v", user_id="u", media=tmp_path / "gone.jpg")])
    job.read_media()
    assert job.summary["created"] == 1
    assert [row.where for row in refused] == [str(tmp_path / "gone.jpg")]


def test_empty_cell_keeps_stored_tags(run, site, tmp_path):
    (table := tmp_path / "videos.csv").write_text("id,user_id,tags\nv,u,\n")
    assert run("import", table).stdout == "Imported: 1 created.\n"
    assert json.loads(run("export").stdout)["tags"] == []
    for cell, outcome in (("rye", "updated"), ("", "unchanged")):
        table.write_text(f"id,user_id,tags\nv,u,{cell}\n")
        assert run("import", table).stdout == f"Imported: 1 {outcome}.\n"
    assert json.loads(run("export").stdout)["tags"] == ["rye"]


def test_exported_lines_import_as_unchanged(run, site, tmp_path):
    put(site, "v", tags=["Brød"], title="Ünï", published_at="2024-05-06T07:08:09.123456Z")
    run("export", path := tmp_path / "out.jsonl.gz")
    assert gzip.decompress(path.read_bytes()).decode() == run("export").stdout
    assert run("import", path).stdout == "Imported: 1 unchanged.\n"


def test_backup_is_told_from_other_files(run, site, tmp_path):
    put(site, "v")
    run("export", path := tmp_path / "site.zip")
    assert reeltag(tmp_path / "new", "import", path).stdout.startswith("Restored: videos 1.")


def test_unreachable_database_is_one_line(tmp_path):
    result = reeltag(tmp_path, "migrate", database_url=f"postgresql://u:hunter2@127.0.0.1:{free_port()}/site")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "The database failed" in result.stderr and "hunter2" not in result.stderr
