import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from app.errors import InvalidInput
from app.importers import files
from app.importers.source import Options, read
from app.records import Subscription, VideoRecord

CLEAN = 'id,user_id,tags,published_at\n007,zoé,"café, new york",2024-01-31\nv2,ben,c++,2024-02-03\n'
VIDEOS = [
    VideoRecord(id="007", user_id="zoé", tags=["café", "new york"], published_at=datetime(2024, 1, 31)),
    VideoRecord(id="v2", user_id="ben", tags=["c++"], published_at=datetime(2024, 2, 3)),
]
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\nID;User;Tags;Date\n007;zoé;café, new york;31.01.2024\nv2;ben;c++;03.02.2024",
    "tabs": "Video ID\tUploader\tKeywords\tUpload Date\n007\tzoé\tcafé|new york\t1/31/24\n"
    "v2\tben\tc++\t2/3/24",
    "spaces": 'id , user id , tags, date\n007, zoé , "café; new york", 31/01/2024\nv2, ben, c++, 03/02/2024',
    "title and gaps": 'My videos, "all" of them\nUser,ana\n\n'
    + CLEAN.replace("\nv2", "\n,,,\n \nv2")
    + ",,,\n",
    "joined files": CLEAN.replace("\nv2", "\n\ufeffid,user_id,tags,published_at\nv2"),
    "tag columns": "id,user,Tag 1,Tag 2,date,views\n007,zoé,café,new york,45322,9\nv2,ben,c++,,45325,1",
    "code fence": f"```csv\n{CLEAN}```\n",
    "reversed": "date,Tag 2,Tag 1,user,id\n45322,new york,café,zoé,007\n45325,,c++,ben,v2",
    "decomposed": CLEAN.replace("zoé", "zoe\u0301"),
    "pandas": CLEAN.replace("café, new york", "['café', 'new york']").replace("c++", "['c++']"),
}


@pytest.mark.parametrize("form", SAVED)
def test_table_gives_the_same_videos_however_it_is_saved(load, form):
    assert load("a.csv", SAVED[form]) == VIDEOS


@pytest.mark.parametrize(
    ("content", "option", "settled"),
    [
        (CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-03", "02/13/2024"), "--date-order", None),
        (CLEAN.replace("2024-02-03", "03/02/2024"), "--date-order", {"date_order": "dmy"}),
        (CLEAN.replace("c++", "c++;"), "--tag-separator", {"tag_separator": ",;"}),
        (CLEAN.replace("tags", "Topics"), "--column tags=", {"columns": {"tags": "topics"}}),
        (CLEAN.replace("user_id", "Who"), "--user", {"columns": {"user_id": "Who"}}),
        (
            CLEAN.replace("user_id", "User").replace("_at", "_at,Owner"),
            "--column",
            {"columns": {"user_id": "User"}},
        ),
        (CLEAN.encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        (CLEAN.partition("\n")[2], "Add a header", None),
        (CLEAN + "x" * (files.MAX_LINE + 1), "line 4: it is longer", None),
    ],
    ids=range(10),
)
def test_ambiguous_table_is_refused_with_the_option_that_settles_it(load, tmp_path, content, option, settled):
    (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InvalidInput, match=option):
        next(read(str(tmp_path / "a.csv"), Options()))
    if settled:
        assert load("a.csv", content, **settled) == VIDEOS


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"tag": "x"}}, "the fields are"),
        ({"columns": {"title": "x"}}, "the columns are"),
        ({"encoding": "x"}, "unknown"),
    ],
)
def test_mistyped_option_is_refused(load, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        load("a.csv", CLEAN, **options)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("v9,ben,a,b,2024-01-01", "5 cells"),
        ("Total,2", "2 cells"),
        ("Total,,,", "totals"),
        ('v9,ben,"a,2024-01-01', "quote"),
        ("v9,ben,a,soon", "published_at"),
        ("v9,,a,", "--user"),
        (",ben,a,", "id"),
        ("1.23457E+11,ben,a,", "spreadsheet"),
        ("#NAME?,ben,a,", "spreadsheet"),
        (f"v9,ben,{'a' * 200_000},", "too long"),
        ("v9,ben,sourd\0\0\0\0,", "NUL"),
    ],
    ids=range(11),
)
def test_bad_row_is_named_by_its_line_and_the_others_go_in(load, row, cause):
    first, bad, last = load("a.csv", CLEAN.replace(", new", "\nnew").replace("\nv2", f"\n{row}\nv2"))
    assert [first, last] == VIDEOS
    assert bad.where.endswith("a.csv, line 4")
    assert cause in bad.cause


def test_unquoted_tsv_keeps_its_quotes(load):
    [video] = load("a.tsv", 'id\tuser\ttags\ttitle\nv\tana\ta\t"Up" reviewed\n')
    assert video.title == '"Up" reviewed'


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Privacy", ["Public", "Privado", "friends", "", "1"], ["public", "private", "friends", None, "1"]),
        ("is_private", ["TRUE", "no", "maybe"], ["private", "public", "maybe"]),
        ("Public?", ["yes", "0"], ["public", "private"]),
        ("state", ["public", "unlisted"], ["public", "unlisted"]),
        ("state", ["done", "failed"], [None, None]),
    ],
)
def test_privacy_is_kept_and_only_public_becomes_public(load, heading, cells, expected):
    rows = "".join(f"v{number},ana,a,{cell}\n" for number, cell in enumerate(cells))
    videos = load("a.csv", f"id,user,tags,{heading}\n{rows}")
    assert [video.visibility for video in videos] == expected


def test_column_that_may_hold_privacy_is_never_ignored_silently(load):
    table = "id,user,tags,status\nv1,ana,a,staff\nv2,ana,a,private\n"
    with pytest.raises(InvalidInput, match="visibility=status"):
        load("a.csv", table)
    assert load("a.csv", table, columns={"visibility": "status"})[1].visibility == "private"
    assert load("a.csv", table, columns={"visibility": ""})[1].visibility is None


def test_row_cut_before_its_privacy_is_left_out(load):
    _, cut = load("a.csv", "id,user,tags,visibility\nv1,ana,a,public\nv2,ana,a\n")
    assert "3 cells" in cut.cause


def test_subscription_table(load):
    assert load("s.csv", "User ID;Channel ID\nana;ben\n") == [Subscription(user_id="ana", channel_id="ben")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["A4"].number_format = "000"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SHEET = [
    ["Our videos"],
    [],
    ["ID", "User", "Tags", "Published"],
    [7, "zoé", "café, new york", datetime(2024, 1, 31)],
    ["v2", "ben", "c++", "3 Feb 2024", None, "a note"],
]


def test_workbook_gives_cells_as_they_are_shown(load):
    assert load("a.xlsx", workbook(notes=[["Read me"]], videos=SHEET)) == VIDEOS


def test_workbook_with_two_tables_asks_for_the_sheet(load):
    book = workbook(old=SHEET[:4], new=SHEET)
    with pytest.raises(InvalidInput, match="--sheet"):
        load("a.xlsx", book)
    assert load("a.xlsx", book, sheet="new") == VIDEOS


def test_workbook_that_is_too_wide_is_refused_and_not_cut(load):
    with pytest.raises(InvalidInput, match="1,000 columns"):
        load("a.xlsx", workbook(videos=[["id", "user", "tags", *[None] * 997, "privacy"]]))


def test_workbook_keeps_the_time_and_reports_an_id_that_lost_digits(load):
    rows = [SHEET[2], [1, "ana", "a", datetime(2024, 1, 31, 18, 30)], [12345678901234567890, "ana", "a"]]
    video, bad = load("a.xlsx", workbook(videos=rows))
    assert (video.id, video.published_at) == ("1", datetime(2024, 1, 31, 18, 30, tzinfo=UTC))
    assert bad.where.endswith("sheet videos, row 3")


@pytest.mark.parametrize(
    ("size", "cause"), [(9, "cannot be read"), (files.FREE_EXPANSION + 1, "unpacks to more")]
)
def test_damaged_or_endless_workbook_is_refused(load, size, cause):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * size)
    with pytest.raises(InvalidInput, match=cause):
        load("a.xlsx", saved.getvalue())


@pytest.mark.parametrize("heading", ["tag", "tags"])
def test_rows_of_one_video_are_joined(load, heading):
    rows = "v1,ana,rye,public\nv2,ben,jazz,public\nv1,,bread,private\nv1,ana,Rye,public\n"
    videos = load("a.csv", f"id,user,{heading},privacy\n{rows}")
    assert {video.id: (video.user_id, video.tags, video.visibility) for video in videos} == {
        "v1": ("ana", ["rye", "bread"], "private"),
        "v2": ("ben", ["jazz"], "public"),
    }


def test_row_per_tag_keeps_a_tag_with_a_comma_whole(load):
    [video] = load("a.csv", 'id,user,tag\nv,ana,"washington, dc"\nv,ana,travel\n')
    assert video.tags == ["washington, dc", "travel"]


@pytest.mark.parametrize("later", ["ben,b,2024-01-30", "ana,b,2024-01-31"])
def test_row_with_another_owner_or_time_is_a_new_version(load, later):
    videos = load("a.csv", f"id,user,tags,updated_at\nv,ana,a,2024-01-30\nv,{later}\n")
    assert [video.tags for video in videos] == [["a"], ["b"]]


@pytest.mark.parametrize("gap", ["NaN", "nan", "None", "N/A", "n/a", "-", "—", "null", "<NA>", "[nan]"])
def test_mark_for_a_gap_is_no_tag(load, gap):
    assert load("a.csv", f"id,user,tags\nv,ana,{gap}\n")[0].tags is None


def test_gaps_beside_tags_and_in_other_columns_are_dropped(load):
    table = (
        'id,user,tags,Tag 1,title,date\nv,ana,"a, N/A, Nan",None,NaN,NaT\nw,ana,"[\'a\', nan, None]",-,-,-\n'
    )
    assert load("a.csv", table) == [
        VideoRecord(id="v", user_id="ana", tags=["a", "Nan"]),
        VideoRecord(id="w", user_id="ana", tags=["a"]),
    ]


def test_whole_number_is_one_id_however_it_is_written(load):
    videos = load("a.csv", "id,user,tags\n1.0,12.0,a\n1.1,12,a\n2,'12.0,a\n")
    assert [(video.id, video.user_id) for video in videos] == [("1.0", "12"), ("1.1", "12"), ("2", "12.0")]
    [video] = load("a.jsonl", '{"id": 7.0, "user_id": 12.0, "tags": []}')
    assert (video.id, video.user_id) == ("7", "12")


def test_sheet_that_is_passed_over_is_named(load):
    notices = []
    assert load("a.xlsx", workbook(clips=[["Nr", "Wörter"]], videos=SHEET), notify=notices.append) == VIDEOS
    assert ["'clips'" in notice for notice in notices] == [True]
