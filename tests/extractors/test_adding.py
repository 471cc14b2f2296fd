"""Follows docs/contributing.md in a copy of the code."""

import re
import shutil
from pathlib import Path

from tests.calls import suggest
from tests.clips import picture
from tests.servers import Server, reeltag

ROOT = Path(__file__).parents[2]


def test_one_file_and_one_line_add_an_extractor(tmp_path, monkeypatch):
    section = (ROOT / "docs/contributing.md").read_text().partition("## Add an extractor")[2]
    file, line = re.search(r'```python\n(.*?)```.*?\n(    "app[^\n]*\n)', section, re.DOTALL).groups()
    app = shutil.copytree(ROOT / "app", tmp_path / "code/app")
    (app / "extractors/brightness.py").write_text(file)
    registry = app / "extractors/registry.py"
    registry.write_text(registry.read_text().replace("EXTRACTORS = [\n", f"EXTRACTORS = [\n{line}"))
    monkeypatch.chdir(app.parent)
    monkeypatch.setenv("PYTHONPATH", f"{app.parent}:{ROOT}")

    with Server(tmp_path / "site", encoder="visual-words") as server:
        reply = suggest(server.client, "u", {"video": picture(1)})
        reply = server.client.get(f"/suggestions/{reply['id']}?wait=100").json()
        assert (reply["pending"], "brightness" in reply["degraded"]) == ([], False)
        server.client.put("/videos/v", json={"user_id": "u", "suggestion_id": reply["id"]})
        assert reeltag(tmp_path / "site", "export", backup := tmp_path / "backup.zip").returncode == 0
    assert reeltag(tmp_path / "restored", "import", backup).returncode == 0
    with Server(tmp_path / "restored", encoder="visual-words") as server:
        [video] = server.client.get("/users/u/export").json()["videos"]
        found = video["extractions"]["brightness"]
        assert found["model"] == "mean-1"
        assert [0 < level < 1 for level in found["result"]] == [True]
