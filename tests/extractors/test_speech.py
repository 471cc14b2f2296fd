"""Speech from the upload to the reply, with the smallest Whisper and a worker in this process."""

import pytest

from app.encoders.whisper import without_loops
from app.service.extraction import ExtractionPipeline
from app.storage import schema
from app.storage.jobs import Queue
from tests.calls import publish, suggest
from tests.clips import picture, write_sound
from tests.extractors.test_slow import drain
from tests.language.test_passages import srt
from tests.stored import count
from tests.voices import TINY, timeline, voice, write_recording
from workers.worker import Worker

TALK = "Hello and welcome. Today I am going to teach you how to play the guitar."
WITHOUT_MODEL = pytest.mark.parametrize("model", [None])


@pytest.fixture
def model():
    return TINY


@pytest.fixture
def settings(settings, model, tmp_path):
    """In place of no model stands an empty folder, so that any use of Whisper fails."""
    chosen = {"encoder": "visual-words", "wait_seconds": 0, "speech": True}
    return settings.model_copy(update=chosen | {"speech_model": model or str(tmp_path)})


@pytest.fixture
def worker(site):
    with ExtractionPipeline(site) as pipeline:
        yield Worker(site, pipeline)


@pytest.fixture
def talk(tmp_path):
    return write_recording(tmp_path / "talk.flac", timeline(45, {32: voice(TALK)})).read_bytes()


def replies(api, worker, file, **fields):
    """The first one with the file read, and the last."""
    address = f"/suggestions/{suggest(api, 'u', {'video': file}, **fields)['id']}"
    drain(worker, Queue.UPLOADS)
    first = api.get(address).json()
    drain(worker)
    return first, api.get(address).json()


def stored_speech(api):
    [video] = api.get("/users/u/export").json()["videos"]
    return video["extractions"]["speech"]["result"]


def test_speech_follows_the_first_reply(api, worker, talk):
    first, last = replies(api, worker, talk)
    assert (first["pending"], first["tags"], last["pending"]) == (["speech"], [], [])
    [guitar] = [entry for entry in last["tags"] if entry["tag"] == "guitar"]
    assert {"said at 0:31", "said at 0:32"} & set(guitar["reasons"])
    assert "play the guitar" in guitar["excerpt"]


def test_a_published_file_is_heard_and_its_transcript_goes_with_its_user(api, site, worker, talk):
    publish(api, "v", "u", ["lesson"])
    api.put("/videos/v/media", content=talk).raise_for_status()
    drain(worker)
    assert "guitar" in str(stored_speech(api))
    api.delete("/users/u").raise_for_status()
    assert count(site, schema.extractions) == 0


@WITHOUT_MODEL
def test_without_the_model_the_form_still_gets_its_tags(api, worker, talk):
    _, last = replies(api, worker, talk, title="Sourdough")
    assert (last["pending"], "speech" in last["degraded"]) == ([], True)
    assert last["tags"][0]["tag"] == "Sourdough"


@WITHOUT_MODEL
def test_nothing_is_queued_for_a_picture_or_beside_captions(api, worker, talk):
    for file, fields in ((picture(1), {}), (talk, {"captions": "All about kayaks."})):
        first, last = replies(api, worker, file, **fields)
        assert (first["pending"], "speech" in last["degraded"]) == ([], False)


@WITHOUT_MODEL
def test_a_tone_needs_no_model(api, worker, tmp_path):
    _, last = replies(api, worker, write_sound(tmp_path / "tone.flac", seconds=6).read_bytes())
    assert (last["pending"], last["tags"], "speech" in last["degraded"]) == ([], [], False)


@WITHOUT_MODEL
def test_the_files_own_captions_stand_in_for_a_transcript(api, worker, tmp_path):
    captions = srt(["[Music]", "<i>A kayak</i> for Zoë,", "and a paddle."], step=2)
    _, last = replies(api, worker, write_recording(tmp_path / "a.mkv", voice(TALK), captions).read_bytes())
    publish(api, "v", "u", [], suggestion_id=last["id"])
    assert [passage[:3] for passage in stored_speech(api)] == [
        ["captions", "A kayak for Zoë, and a paddle.", 2]
    ]


@WITHOUT_MODEL
def test_a_drones_readings_are_no_captions(api, worker, tmp_path):
    readings = srt(["F/2.8, SS 320.5, ISO 100, GPS (8.5417, 47.3769, 19), H 30.20m"] * 3, step=1)
    file = write_recording(tmp_path / "a.mkv", timeline(3, {}), readings)
    _, last = replies(api, worker, file.read_bytes())
    assert (last["tags"], "speech" in last["degraded"]) == ([], False)


def test_a_phrase_that_whisper_is_stuck_on_counts_once():
    assert without_loops("So " + "the moon, " * 30 + "in 1000000 years") == "So the moon, in 1000000 years"
