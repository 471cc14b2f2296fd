import json

from tests.clips import picture, write_clip
from tests.corpora import write_log
from tests.servers import reeltag


def test_folder_is_tagged_past_a_bad_file_and_no_site_is_made(tmp_path):
    (folder := tmp_path / "library").mkdir()
    write_clip(folder / "garden_tour.mp4", [1])
    (folder / "broken.mp4").write_text("not a video")
    (folder / "notes.txt").write_text("left alone")

    done = reeltag(tmp_path / "site", "suggest", folder, "--json", "--limit", 30)
    (result,) = map(json.loads, done.stdout.splitlines())
    assert "garden tour" in [entry["tag"] for entry in result["tags"]]
    assert (done.returncode, "broken.mp4" in done.stderr, "notes.txt" in done.stderr) == (1, True, False)
    assert not (tmp_path / "site").exists()


def test_review_file_imports_back_with_tags_as_text(tmp_path):
    site, review = tmp_path / "site", tmp_path / "review.csv"
    tags = ["=SUM(A1)", "salt, pepper"]
    reeltag(site, "import", write_log(tmp_path / "log.jsonl", [{"id": "old", "user_id": "me", "tags": tags}]))
    (tmp_path / "IMG_0001.jpg").write_bytes(picture(2))

    assert (
        reeltag(site, "suggest", tmp_path / "IMG_0001.jpg", "--output", review, "--limit", 30).returncode == 0
    )
    assert "exists already" in reeltag(site, "suggest", tmp_path / "IMG_0001.jpg", "--output", review).stderr
    assert reeltag(site, "import", review).stdout == "Imported: 1 created, 1 media read.\n"
    stored = {row["id"]: row["tags"] for row in map(json.loads, reeltag(site, "export").stdout.splitlines())}
    assert set(tags) <= set(stored["IMG_0001.jpg"])
