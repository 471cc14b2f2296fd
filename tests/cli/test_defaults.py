"""What a command must not do unasked."""

import pytest
from typer.testing import CliRunner

from app.cli import cli, rebuild
from app.errors import InvalidInput
from tests.corpora import write_log
from tests.servers import reeltag


def test_onnx_runtime_keeps_no_device_id_or_events_to_send(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert reeltag(tmp_path / "site", "train", encoder="visual-words").returncode == 0
    assert list(tmp_path.rglob(".onnxruntime")) == []


def test_export_of_a_site_that_is_not_there_writes_nothing(tmp_path):
    result = reeltag(tmp_path / "mistyped", "export", tmp_path / "site.zip")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "REELTAG_DATA_DIR" in result.stderr


def test_only_a_site_with_videos_replaces_a_backup(tmp_path):
    (backup := tmp_path / "site.zip").write_bytes(b"last night's")
    reeltag(tmp_path, "migrate")
    assert "has no videos" in reeltag(tmp_path, "export", backup).stderr
    assert backup.read_bytes() == b"last night's"
    reeltag(
        tmp_path, "import", write_log(tmp_path / "log.jsonl", [{"id": "v", "user_id": "u", "tags": ["a"]}])
    )
    reeltag(tmp_path, "export", backup)
    assert backup.read_bytes().startswith(b"PK")


@pytest.mark.parametrize("name", ["site.tar.gz", "site.bak", "videos.csv"])
def test_export_never_goes_under_the_name_of_another_format(name, tmp_path, monkeypatch):
    monkeypatch.setenv("REELTAG_DATA_DIR", str(tmp_path))
    with pytest.raises(InvalidInput, match=r"\.zip for a full backup"):
        CliRunner().invoke(cli, ["export", str(tmp_path / name)], catch_exceptions=False)


def test_column_without_a_heading_does_not_drop_the_field(tmp_path, monkeypatch):
    monkeypatch.setenv("REELTAG_DATA_DIR", str(tmp_path))
    with pytest.raises(InvalidInput, match="FIELD=HEADING"):
        CliRunner().invoke(cli, ["import", "videos.csv", "--column", "tags"], catch_exceptions=False)


@pytest.mark.parametrize("command", [["rebuild-vocabulary"], ["rebuild-ranker", __file__]])
def test_installed_package_is_never_rewritten(command, tmp_path, monkeypatch):
    monkeypatch.setattr(rebuild, "_ROOT", tmp_path)
    with pytest.raises(InvalidInput, match="in a clone"):
        CliRunner().invoke(cli, command, catch_exceptions=False)
