"""Google Takeout translates its headings, so its tables are known by the shape of their cells."""

import re
from collections.abc import Sequence

from app.importers.columns import Layout, key

CHANNEL_ID = re.compile(r"UC[\w-]{22}")
_VIDEO_ID = re.compile(r"[\w-]{11}")
_TIMESTAMP = re.compile(r"(?=\d).{0,40}\d{4}.{0,40}")  # however a spreadsheet has respelled it
_BRACKETS = re.compile(r"[(（][^(（]+[)）]")


def by_headings(layout: Layout) -> bool:
    """Whether named columns are those of Takeout's videos, which has none for tags if no video has any."""
    keys = [key(heading) for heading in layout.headings]
    titled = "title" in layout.fields and keys[layout.fields["title"]].endswith("original")
    return titled or {"videoid", "channelid", "title", "visibility", "timecreated"} <= {*keys}


def by_shape(headings: Sequence[str], first: Sequence[str]) -> Layout | None:
    """The layout of a subscription or video table, from its headings and its first row."""
    if len(first) != len(headings) or len(first) < 3 or any(map(CHANNEL_ID.fullmatch, headings)):
        return None
    if CHANNEL_ID.fullmatch(first[0]) and first[1].endswith(f"/channel/{first[0]}"):
        return Layout(headings, {"channel_id": 0}, takeout=True) if not any(first[3:]) else None
    if _VIDEO_ID.fullmatch(first[0]) and _BRACKETS.search(headings[1]):
        return _videos(headings, first)
    if _VIDEO_ID.fullmatch(first[0]) and CHANNEL_ID.fullmatch(first[1]) and key(headings[0]) != "videoid":
        return _videos_of_2023(headings, first)
    return None


def _videos_of_2023(headings: Sequence[str], first: Sequence[str]) -> Layout | None:
    """Id, channel, title, state, privacy, created, published, duration, description, category, views."""
    if len(first) != 11 or not first[5].endswith(" UTC") or not first[10].isdecimal():
        return None
    fields = {"id": 0, "channel_id": 1, "title": 2, "visibility": 4, "published_at": 6, "description": 8}
    return Layout(headings, fields, takeout=True)


def _videos(headings: Sequence[str], first: Sequence[str]) -> Layout | None:
    """Id, duration (ms), …, description (original), channel, tag 1 to n, title (original), privacy,
    state, created, published. A column that is empty for every video is absent."""
    channel = next((at for at, cell in enumerate(first) if CHANNEL_ID.fullmatch(cell)), None)
    if channel is None:
        return None
    title = channel + 1
    while title < len(headings) and re.search(r"\d", headings[title]):
        title += 1
    created = title + 3
    if created >= len(first) or not (
        _BRACKETS.search(headings[title]) and _TIMESTAMP.fullmatch(first[created])
    ):
        return None
    fields = {"id": 0, "channel_id": channel, "title": title, "visibility": title + 1}
    fields["published_at"] = created + 1 if any(headings[created + 1 : created + 2]) else created
    if channel > 2 and _BRACKETS.search(headings[channel - 1]):
        fields["description"] = channel - 1
    return Layout(headings, fields, range(channel + 1, title), takeout=True)
