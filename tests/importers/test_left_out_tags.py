"""Tags of `None` keep what is stored, and `[]` clears it."""

import json

import pytest


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,user_id,title,tags\nv1,u1,Rye,bread\n"),
        ("a.jsonl", '{"id": "v1", "user_id": "u1", "title": "Rye"}'),
    ],
)
def test_leaving_the_tags_column_out_says_nothing_of_tags(load, name, content):
    [video] = load(name, content, columns={"tags": ""})
    assert (video.title, video.tags) == ("Rye", None)


@pytest.mark.parametrize(("cell", "tags"), [("", None), ("NULL", None), ('" , #"', None), ("[]", [])])
def test_only_an_empty_list_in_a_cell_clears_tags(load, cell, tags):
    assert load("a.csv", f"id,user_id,tags\nv1,u1,{cell}\n")[0].tags == tags


@pytest.mark.parametrize(
    ("value", "tags"),
    [
        ({"user_id": "u", "tags": []}, []),
        ({"user_id": "u", "tags": None}, None),
        ({"user_id": "u", "tags": float("nan")}, None),
        ({"snippet": {"channelId": "u"}}, None),
        ({"extractor": "youtube", "channel_id": "u", "tags": []}, None),
        ({"uuid": "v", "account": {"name": "u"}, "tags": []}, []),
    ],
    ids=["own", "null", "pandas", "youtube", "yt-dlp", "peertube"],
)
def test_only_a_source_that_states_an_empty_list_clears_tags(load, value, tags):
    assert load("a.jsonl", json.dumps({"id": "v"} | value))[0].tags == tags
