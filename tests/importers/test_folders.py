import json
import shutil
from pathlib import Path

import pytest

from app.errors import InvalidInput
from app.importers.source import Options, read
from app.records import Subscription, VideoRecord

OWN, OTHER = "UC" + "a" * 22, "UC" + "b" * 22
HEADERS = {
    "en": "Video ID,Approx Duration (ms),Video Category,Video Description (Original),Channel ID,Tag 1,Tag 2,"
    "Video Title (Original),Privacy,Video State,Video Create Timestamp,Video Publish Timestamp",
    "fi": "Videon tunnus,Kesto (ms),Luokka,Kuvaus (alkuperäinen),Kanavan tunnus,Tagi 1,Tagi 2,"
    "Nimi (alkuperäinen),Tietosuoja,Tila,Luotu,Julkaistu",
}
ROWS = (
    f'-bcdefghijk,3000,Pets,"Two\nlines",{OWN},cats,"a, b",Cats: part 1,Public,Processed,'
    "2024-01-30T10:00:00+00:00,2024-01-31T10:00:00+00:00\n"
    f"bbcdefghijk,4000,Pets,,{OWN},,,Draft,Yksityinen,Processed,2024-02-01T10:00:00+00:00,\n"
)
SUBSCRIPTIONS = f"Kanavan tunnus,URL,Nimi\n{OTHER},http://www.youtube.com/channel/{OTHER},Other\n\n"


def save(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return str(folder)


def takeout(folder, language):
    return save(
        folder / "Takeout",
        {
            "1/videos.csv": f"{HEADERS[language]}\n{ROWS}",
            "2/subscriptions.csv": SUBSCRIPTIONS,
            "3/channel.csv": f"Channel ID,Channel Title (Original),Channel Visibility\n{OWN},Mine,Public\n",
            "4/Watch later.csv": "Video ID,Added\nzzzzzzzzzzz,2024-01-01T00:00:00+00:00\n",
            "5/Cats_ part 1.mp4": "",
            "5/Draft.mp4": "",
            "5/Draft.mov": "",
        },
    )


@pytest.mark.parametrize("language", HEADERS)
def test_takeout_folder_is_read_in_any_language(tmp_path, language):
    assert list(read(takeout(tmp_path, language), Options())) == [
        VideoRecord(
            id="-bcdefghijk",
            user_id=OWN,
            tags=["cats", "a, b"],
            title="Cats: part 1",
            description="Two\nlines",
            visibility="public",
            published_at="2024-01-31T10:00Z",
            media=tmp_path / "Takeout/5/Cats_ part 1.mp4",
        ),
        VideoRecord(id="bbcdefghijk", user_id=OWN, title="Draft", visibility="yksityinen"),
        Subscription(user_id=OWN, channel_id=OTHER),
    ]


def test_takeout_table_is_known_after_a_spreadsheet_respelled_its_dates(load):
    rows = ROWS.replace("2024-01-30T", "30.01.2024 ").replace("2024-01-31T", "31.01.2024 ")
    video, _ = load("videos.csv", f"{HEADERS['fi']}\n{rows}")
    assert (video.title, video.published_at.isoformat()) == ("Cats: part 1", "2024-01-31T10:00:00+00:00")


def test_takeout_archive_is_read_without_unpacking(tmp_path):
    archive = shutil.make_archive(tmp_path / "takeout-001", "zip", takeout(tmp_path, "fi"))
    rows = list(read(archive, Options(user="ana")))
    assert [row.user_id for row in rows] == ["ana"] * 3
    assert Subscription(user_id="ana", channel_id=OTHER) in rows


def test_archive_whose_index_misnames_a_table_is_refused(tmp_path, load):
    data = Path(shutil.make_archive(tmp_path / "whole", "zip", takeout(tmp_path, "en"))).read_bytes()
    with pytest.raises(InvalidInput, match="damaged"):
        load("takeout.zip", b"videos.bsv".join(data.rsplit(b"videos.csv", 1)))


def test_takeout_subscriptions_alone_need_their_owner(load):
    with pytest.raises(InvalidInput, match="--user"):
        load("subscriptions.csv", SUBSCRIPTIONS)
    assert load("subscriptions.csv", SUBSCRIPTIONS, user="ana") == [
        Subscription(user_id="ana", channel_id=OTHER)
    ]


def test_takeout_of_a_channel_without_videos_is_empty(load):
    assert load("videos.csv", HEADERS["en"].replace("Tag 1,Tag 2,", "")) == []


def info(name, **more):
    fields = {"id": name, "extractor": "youtube", "channel_id": OWN, "upload_date": "20240131", "tags": ["x"]}
    return json.dumps(fields | more)


def test_ytdlp_folder_pairs_each_video_with_its_file_or_thumbnail(tmp_path):
    contents = {
        "a [1].v2.info.json": info("a", availability="public"),
        "a [1].v2.webm": "",
        "a [1].v2.jpg": "",
        "b/b.info.json": info("b", availability="subscriber_only"),
        "b/b.webp": "",
        "c.info.json": info("c", tags=None),
        "d.info.json": info("d")[:20],
        "list.info.json": info("list", _type="playlist"),
    }
    a, b, c, cut = read(save(tmp_path, contents), Options())
    assert a == VideoRecord(
        id="a",
        user_id=OWN,
        tags=["x"],
        published_at="2024-01-31T00:00Z",
        visibility="public",
        media=tmp_path / "a [1].v2.webm",
    )
    assert (b.visibility, b.media) == ("subscriber_only", tmp_path / "b/b.webp")
    assert (c.visibility, c.media, c.tags) == (None, None, None)
    assert cut.where.endswith("d.info.json")


def test_folder_or_archive_of_something_else_is_refused(tmp_path):
    folder = save(tmp_path / "other", {"a.mp4": "", "sums.csv": "a,b\n1,2\n"})
    for source in (folder, shutil.make_archive(folder, "zip", folder)):
        with pytest.raises(InvalidInput, match="neither"):
            next(read(source, Options()))


@pytest.mark.parametrize(
    "headings",
    [
        "Video Id,Channel Id,Title,Status,Visibility,Time Created,Time Published,Duration,Description,"
        "Category,View Count",
        "Tunnus,Kanava,Nimi,Tila,Näkyvyys,Luotu,Julkaistu,Kesto,Kuvaus,Luokka,Katselut",
    ],
)
def test_takeout_of_2023_gives_its_videos(tmp_path, headings):
    row = (
        f"abcdefghijk,{OWN},Oak,processed,Private,2013-05-04 10:20:30 UTC,2013-05-05 10:00:00 UTC,9,D,Pets,1"
    )
    folder = save(tmp_path, {"videos/Video Metadata.csv": f"{headings}\n{row}\n", "s.csv": SUBSCRIPTIONS})
    fields = {
        "title": "Oak",
        "description": "D",
        "visibility": "private",
        "published_at": "2013-05-05T10:00Z",
    }
    assert list(read(folder, Options())) == [
        Subscription(user_id=OWN, channel_id=OTHER),
        VideoRecord(id="abcdefghijk", user_id=OWN, **fields),
    ]


def test_table_that_is_passed_over_is_named(tmp_path):
    folder, notices = takeout(tmp_path, "en"), []
    save(Path(folder), {"mine.xlsx": ""})
    list(read(folder, Options(notify=notices.append)))
    assert [Path(notice.partition(": ")[0]).name for notice in notices] == ["Watch later.csv", "mine.xlsx"]


@pytest.mark.parametrize("packed", [False, True])
def test_peertube_export_gives_videos_pictures_and_subscriptions(tmp_path, packed):
    video = {"name": "Oak", "tags": ["logs"], "state": 1, "channel": {"name": "shed"}}
    videos = [
        video | {"uuid": "a", "privacy": 1, "archiveFiles": {"thumbnail": "../files/a.jpg"}},
        video | {"uuid": "b", "privacy": 3, "originallyPublishedAt": "2001-02-03T00:00:00Z"},
    ]
    follows = [{"targetHandle": "ben@tube.example"}, {"targetHandle": "eva@far.example"}]
    contents = {
        "peertube/videos.json": json.dumps({"videos": videos}),
        "peertube/account.json": json.dumps({"name": "ana", "url": "https://tube.example/accounts/ana"}),
        "peertube/following.json": json.dumps({"following": follows}),
        "files/a.jpg": "picture",
    }
    folder = save(tmp_path / "export", contents)
    source = shutil.make_archive(folder, "zip", folder) if packed else folder
    a, b, *followed = read(source, Options(downloads=tmp_path / "kept"))
    assert (a.user_id, a.channel, a.tags, a.visibility) == ("ana", "shed", ["logs"], "public")
    assert a.media.read_text() == "picture"
    assert (b.visibility, b.published_at.year, b.media) == ("private", 2001, None)
    assert followed == [Subscription(user_id="ana", channel_id=name) for name in ("ben", "eva@far.example")]
