"""The most restrictive statement wins, and doubt stops the import."""

import json

import pytest

from app.errors import InvalidInput

VIDEO = {"id": "v", "user_id": "ana"}
STATED = [
    ({"is_private": False, "is_unlisted": True}, "unlisted"),
    ({"private": "no", "status": "unlisted"}, "unlisted"),
    ({"visibility": "public", "is_private": True}, "private"),
    ({"visibility": "public", "privacy": "friends"}, "friends"),
    ({"privacy": "unlisted", "public": "no", "private": "no"}, "private"),
    ({"visibility": "public", "Status": "Draft"}, "draft"),
    ({"visibility": "public", "deleted_at": "2024-01-31"}, "deleted"),
    ({"visibility": "public", "password": "opensesame"}, "password"),
    ({"visibility": "public", "isPublished": 0}, "private"),
    ({"unlisted": "TRUE"}, "unlisted"),
    ({"is_hidden": 1}, "hidden"),
    ({"IS_HIDDEN": 1.0}, "hidden"),
    ({"Private video": "yes"}, "private"),
    ({"Privé ?": "oui"}, "private"),
    ({"Members only": "x"}, "members"),
    ({"status.privacyStatus": "private"}, "private"),
    ({"visibility": "None"}, "none"),
    ({"is_private": False, "is_unlisted": False, "status": "processed"}, "public"),
    (
        {"visibility": "public", "comments_hidden": True, "private_notes": "call Ben", "state": "Ohio"},
        "public",
    ),
    ({"is_hidden": 0, "status": "published", "channel_visibility_x": "open"}, None),
]
DOUBTFUL = [{"status": "quarantined"}, {"access": 2}, {"hidden_from_search": True}, {"not_public": True}]


def table(*rows):
    rows = [VIDEO | {"tags": "a"} | row for row in rows]
    return "".join(",".join(map(str, cells)) + "\n" for cells in [rows[0], *(row.values() for row in rows)])


def line(row):
    return json.dumps(VIDEO | {"tags": ["a"]} | row)


@pytest.mark.parametrize(("row", "expected"), STATED, ids=str)
def test_most_restrictive_statement_wins(load, row, expected):
    assert load("a.csv", table(row))[0].visibility == expected
    assert load("a.jsonl", line(row))[0].visibility == expected


@pytest.mark.parametrize("row", DOUBTFUL, ids=str)
def test_doubt_stops_the_import_until_the_column_is_named(load, row):
    row = {"visibility": "public"} | row
    for name, content in (("a.csv", table(row)), ("a.jsonl", line(row))):
        with pytest.raises(InvalidInput, match="may say who can see"):
            load(name, content)
        assert load(name, content, columns={"visibility": "visibility"})[0].visibility == "public"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"status": {"privacyStatus": "private", "uploadStatus": "processed"}}, "private"),
        (
            {"status": {"privacyStatus": "public", "publicStatsViewable": False, "license": "youtube"}},
            "public",
        ),
        ({"visibility": "public", "settings": {"hidden": True}}, "hidden"),
        ({"privacy": {"view": "nobody", "embed": "public"}}, "nobody"),
        ({"privacy": {"who": 3}}, "restricted"),
    ],
    ids=str,
)
def test_privacy_within_nested_json_counts(load, row, expected):
    assert load("a.jsonl", line(row))[0].visibility == expected


def test_naming_a_column_does_not_silence_another_that_restricts(load):
    [video] = load("a.csv", table({"who": "public", "is_private": "yes"}), columns={"visibility": "who"})
    assert video.visibility == "private"


def test_row_cut_before_a_flag_is_left_out(load):
    _, cut = load("a.csv", table({"unlisted": "no"}) + "v2,ana,a\n")
    assert "3 cells" in cut.cause
