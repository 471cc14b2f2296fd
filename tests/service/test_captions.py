import json

from fastapi.testclient import TestClient

from app.api.application import create_app
from app.evaluation.run import Plan
from app.records import SuggestionRequest
from app.service import exports, files, models
from tests.calls import names, publish, quiet, suggest
from tests.clips import write_sound
from tests.servers import API_KEY

VTT = "WEBVTT\n\n00:01.000 --> 00:04.000\nToday we bake sourdough. A good sourdough takes time.\n"


def test_captions_are_kept_exported_and_cleared(either_site):
    with TestClient(create_app(either_site), headers={"Authorization": f"Bearer {API_KEY}"}) as api:
        publish(api, "v", "u", [], captions=VTT)
        publish(api, "v", "u", ["bread"])
        assert api.get("/videos/v").json()["captions"] == VTT
        assert "captions" not in api.get("/videos").json()["videos"][0]
        assert api.get("/users/u/export").json()["videos"][0]["captions"] == VTT
        assert [json.loads(line)["captions"] for line in exports.json_lines(either_site)] == [VTT]
        publish(api, "v", "u", ["bread"], captions="")
        assert api.get("/videos/v").json()["captions"] == ""


def test_suggestion_for_a_stored_video_reads_its_captions(api):
    for n in range(3):
        publish(api, f"old{n}", f"u{n}", ["sourdough"])
    publish(api, "v", "new", [], captions=VTT)
    assert "sourdough" in names(suggest(api, "new", video_id="v"))


def test_replay_has_captions_unless_they_are_withheld(api, site):
    publish(api, "v", "u", ["bread"], captions=VTT)
    dataset = models.load_dataset(site, quiet)
    forms = [
        dataset.query(Plan.of((), sent, False).as_sent(dataset.uploads[0])).form
        for sent in ("captions", "media,title")
    ]
    assert [form.captions for form in forms] == [VTT, ""]


def test_tagging_files_reads_the_captions_beside_them(api, site, tmp_path):
    for n in range(3):
        publish(api, f"old{n}", f"u{n}", ["sourdough"])
    (tmp_path / "0001.vtt").write_text(VTT)
    paths = [write_sound(tmp_path / name) for name in ("0001.flac", "0002.flac")]
    captioned, bare = (
        sum(entry.score for entry in result.tags if entry.tag == "sourdough")
        for result in files.tag_files(site.settings, paths, SuggestionRequest(user_id="new"))
    )
    assert captioned > bare + 0.05
