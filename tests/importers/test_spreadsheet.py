import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import InvalidInput
from app.importers import tagcell
from app.importers.source import Options, read
from app.importers.spreadsheet import guard, unguard, write_csv
from app.language.tags import distinct

AWKWARD = st.text("=+-@'\",;|、#[]{}\\ \t\n1.eé", max_size=8) | st.sampled_from(
    ["NULL", "None", "n/a", "\\N", "[none]", "#N/A", "1.5E+10", "TRUE", "a #b", "['a']"]
)


@pytest.mark.parametrize(
    "text", ["=1+1", "+x", "-x", "@x", " =x", "＝x", "007", "1-2", "1e5", "Mar 3", "true"]
)
def test_formula_number_or_date_is_marked_as_text(text):
    assert guard(text) == f"'{text}"


@pytest.mark.parametrize("text", ["c++", "'90s music", "2024 recap", "may", "a - b"])
def test_ordinary_text_is_left_alone(text):
    assert guard(text) == unguard(text) == text


@settings(derandomize=True, max_examples=300)
@given(AWKWARD)
def test_no_formula_starts_after_any_separator_and_the_guard_comes_off(text):
    assert not re.search(r"(^|[;\t\n]) *[=+@-]", guard(text))
    assert unguard(guard(text)) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(AWKWARD, max_size=3).map(lambda tags: list(distinct(tags).values())), max_size=3))
def test_review_file_imports_back_to_the_same_tags(tmp_path_factory, tag_lists):
    path = tmp_path_factory.getbasetemp() / "review.csv"
    path.with_name("=a.mp4").touch()
    rows = [[f"-00{n}", "@ana", "=a.mp4", tagcell.join(tags)] for n, tags in enumerate(tag_lists)]
    write_csv(path, [["id", "user_id", "media", "tags"], *rows])
    videos = [(video.id, video.user_id, video.media.name, video.tags) for video in read(str(path), Options())]
    assert videos == [(f"-00{n}", "@ana", "=a.mp4", tags or None) for n, tags in enumerate(tag_lists)]


def test_review_file_survives_being_saved_with_semicolons(tmp_path):
    path, tags = tmp_path / "review.csv", ["=sum(a1)", "a;=b", "washington, dc", '7" vinyl']
    write_csv(path, [["id", "user_id", "tags"], ["007", "ana", tagcell.join(tags)]])
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    [video] = read(str(path), Options())
    assert (video.id, video.tags) == ("007", tags)


def test_failed_write_keeps_the_older_file(tmp_path):
    def rows():
        yield ["new"]
        raise OSError(28, "No space left on device")

    (tmp_path / "review.csv").write_text("old")
    with pytest.raises(InvalidInput, match="No space"):
        write_csv(tmp_path / "review.csv", rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("cell", "separators", "tags"),
    [
        ('cats|"a|b"|"new york"', "|", ["cats", "a|b", "new york"]),
        ('["a", "b, c"]', ",", ["a", "b, c"]),
        ('{a,"b, c"}', ",", ["a", "b, c"]),
        ("#a #b", ",", ["#a", "#b"]),
        ('a "b c"', " ", ["a", "b c"]),
        ("[4k], c#\n[live]", ",", ["[4k]", "c#", "[live]"]),
        ("[None]", ",", []),
    ],
)
def test_tag_cells_of_other_programs(cell, separators, tags):
    assert tagcell.split(cell, separators) == tags
