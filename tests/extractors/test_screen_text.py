"""Screen text from the upload to the reply, with the real models and a worker in this process."""

import json

import pytest

from app.evaluation.run import Plan
from app.extractors.inputs import Inputs
from app.extractors.screen_text import ScreenText
from app.media.keyframe import Keyframe
from app.service.evaluations import import_files
from app.service.extraction import ExtractionPipeline
from app.storage import extractions, schema, videos
from app.storage.jobs import Queue
from tests.calls import names, suggest
from tests.clips import scene, write_sound
from tests.servers import ADMIN
from tests.slides import LECTURE, jpeg, slide, write_lecture
from tests.stored import count
from workers.worker import Worker


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"screen_text": True, "speech": False, "wait_seconds": 0})


@pytest.fixture
def work(site):
    with ExtractionPipeline(site) as pipeline:
        worker = Worker(site, pipeline)

        def drain(queue):
            worker.renew()
            worker.drain(queue)

        worker.renew()
        yield drain


def uploaded(api, work, files):
    path = f"/suggestions/{suggest(api, 'u', files)['id']}"
    work(Queue.UPLOADS)
    return path


def test_silent_lecture_is_tagged_by_its_slides_after_the_first_reply(api, work, tmp_path):
    path = uploaded(api, work, {"video": ("0001.mp4", write_lecture(tmp_path / "0001.mp4").read_bytes())})
    first = api.get(path).json()
    assert first["pending"] == ["screen-text"]
    work(Queue.SLOW)
    reply = api.get(path).json()
    tags = {entry["tag"].lower(): entry for entry in reply["tags"]}
    assert (reply["pending"], reply["degraded"]) == ([], [])
    assert "photosynthesis" in list(tags)[:3]
    assert "on screen at 0:00" in tags["photosynthesis"]["reasons"]
    assert api.get(f"{path}/keyframes/{tags['photosynthesis']['keyframe']}").content.startswith(b"\xff\xd8")
    assert "in the picture" in json.dumps(first) and "in the picture" not in json.dumps(reply)
    for clutter in ("lectorama", "edit", "example", "b204", "jane", "questions", "10:42"):
        assert clutter not in " ".join(tags)


def test_frames_are_read_and_their_text_is_exported_and_erased(api, work, site):
    path = uploaded(api, work, [("frames", jpeg(slide(*texts))) for texts in LECTURE[:2]])
    work(Queue.SLOW)
    reply = api.get(path).json()
    assert (
        "on screen" in reply["tags"][[tag.lower() for tag in names(reply)].index("photosynthesis")]["reasons"]
    )
    api.put(
        "/videos/v", json={"user_id": "u", "tags": ["leaf"], "suggestion_id": reply["id"]}
    ).raise_for_status()
    assert "Chlorophyll" in api.get("/users/u/export", headers=ADMIN).text
    api.delete("/users/u", headers=ADMIN).raise_for_status()
    assert count(site, schema.extractions) == 0


def test_footage_without_text_is_not_decoded_again():
    inputs = Inputs(keyframes=[Keyframe.of(scene(seed), seed) for seed in range(4)], decode=None)
    assert ScreenText(None).extract(inputs) is None


def test_sound_alone_waits_for_no_screen_text(api, work, tmp_path):
    path = uploaded(api, work, {"video": write_sound(tmp_path / "tone.flac").read_bytes()})
    assert api.get(path).json()["pending"] == []


def test_without_the_models_all_else_works(api, work, tmp_path, monkeypatch):
    monkeypatch.setattr("app.encoders.ocr._MODELS", tmp_path)
    path = uploaded(api, work, {"frames": jpeg(slide(*LECTURE[0]))})
    before = names(api.get(path).json())
    work(Queue.SLOW)
    reply = api.get(path).json()
    assert (reply["pending"], reply["degraded"], names(reply)) == ([], ["screen-text"], before)


def test_import_serves_its_tags_before_the_text_is_read(site, tmp_path):
    (tmp_path / "a.jpg").write_bytes(jpeg(slide(*LECTURE[0])))
    (log := tmp_path / "a.jsonl").write_text(
        '{"id": "a", "user_id": "u", "tags": ["leaf"], "media": "a.jpg"}'
    )
    states = []

    def progress(message):
        if "screen-text" in message:
            with site.database.read() as connection:
                video = videos.find(connection, ["a"])["a"]
                read = extractions.load(connection, video.asset_id).get(ScreenText)
            states.append((list(video.tags), count(site, schema.keyframes), bool(read)))

    import_files(site, [log], progress, Plan())
    assert states == [(["leaf"], 1, False), (["leaf"], 1, True)]
