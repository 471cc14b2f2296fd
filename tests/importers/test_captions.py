import json
from zipfile import ZipFile

import pytest

from app.importers.source import Options, read

SRT = "1\n00:00:01,000 --> 00:00:04,000\nDie Zelle teilt sich.\n"
ROW = "id,user_id,tags,title,media\nv,u,a,Wie sich eine Zelle teilt und warum,talk.mp4\n"


@pytest.fixture(autouse=True)
def video(tmp_path):
    (tmp_path / "talk.mp4").touch()


@pytest.mark.parametrize("name", ["talk.srt", "talk.SRT", "talk.de.vtt", "talk.de-DE.srt", "talk.mp4.txt"])
def test_file_beside_the_media_is_read(load, tmp_path, name):
    (tmp_path / name).write_text(SRT.replace("\n", "\r\n"), "utf-8-sig", newline="")
    (tmp_path / "talk 2.srt").write_text("another video's")
    assert [row.captions for row in load("list.csv", ROW)] == [SRT]
    assert [row.captions for row in load("list.csv", ROW, columns={"captions": ""})] == [None]


def test_the_titles_language_is_preferred(load, tmp_path):
    for name in ("talk.ar.vtt", "talk.de.vtt", "talk.en.vtt", "talk.txt"):
        (tmp_path / name).write_text(f"of {name}.")
    assert load("list.csv", ROW)[0].captions == "of talk.de.vtt."


def test_cell_holds_text_or_names_a_file_or_only_says_yes(load, tmp_path):
    (tmp_path / "said.srt").write_text(SRT)
    rows = load("list.csv", "id,user_id,tags,Transcript\n1,u,a,Hello there.\n2,u,a,said.srt\n3,u,a,TRUE\n")
    assert [row.captions for row in rows] == ["Hello there.", SRT, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Größe".encode("cp1252"), "encoding"),
        (SRT.encode("utf-16-le"), "encoding"),
        (b"a" * 1_000_001, "1,000,000"),
    ],
    ids=["cp1252", "utf-16", "long"],
)
def test_unreadable_captions_are_reported_and_the_tags_go_in(load, tmp_path, content, cause):
    (tmp_path / "talk.srt").write_bytes(content)
    record, fault = load("list.csv", ROW)
    assert (record.tags, record.captions, cause in fault.cause) == (["a"], None, True)


def test_file_outside_the_folder_is_not_read(load, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "secret.txt").write_text("secret")
    record, fault = load("in/list.csv", "id,user_id,tags,captions\nv,u,a,../secret.txt\n")
    assert (record.captions, "lies outside" in fault.cause) == (None, True)


def test_subtitles_of_yt_dlp_need_no_video(load, tmp_path):
    (tmp_path / "clip [x].de.vtt").write_text(SRT)
    info = {"id": "x", "extractor": "youtube", "channel_id": "c"}
    assert load("clip [x].info.json", json.dumps(info))[0].captions == SRT


def test_peertube_export_brings_the_track_in_the_videos_language(tmp_path):
    tracks = {language: f"../files/captions/v-{language}.vtt" for language in ("en", "de")}
    video = {
        "uuid": "v",
        "name": "Zellen",
        "privacy": 1,
        "language": "de",
        "archiveFiles": {"captions": tracks},
    }
    with ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("peertube/account.json", json.dumps({"name": "u"}))
        archive.writestr("peertube/videos.json", json.dumps({"videos": [video]}))
        archive.writestr("files/captions/v-de.vtt", SRT)
        archive.extractall(tmp_path / "unpacked")
    for source in (path, tmp_path / "unpacked"):
        assert [row.captions for row in read(str(source), Options())] == [SRT]
