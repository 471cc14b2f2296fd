"""Counts over the whole site, for its operator."""

from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select

from app.storage.schema import feedback, videos

_DAY_SECONDS = 86_400


class Size(NamedTuple):
    videos: int
    with_keyframes: int
    uploaders: int


class Uploader(NamedTuple):
    user_id: str
    videos: int


class Day(NamedTuple):
    """The videos that were confirmed with a suggestion on one day, in UTC."""

    day: date
    videos: int
    shown: int
    taken: int


def size(connection: Connection) -> Size:
    counts = func.count(), func.count(videos.c.asset_id), func.count(videos.c.user_id.distinct())
    return Size(*connection.execute(select(*counts)).one())


def uploaders(connection: Connection, limit: int | None = None) -> list[Uploader]:
    """The busiest first."""
    query = select(videos.c.user_id, func.count()).group_by(videos.c.user_id)
    rows = connection.execute(query.order_by(func.count().desc(), videos.c.user_id).limit(limit))
    return list(map(Uploader._make, rows))


def has_feedback(connection: Connection, but_for: str) -> bool:
    """Whether any other user has confirmed a suggestion."""
    return bool(connection.scalar(select(exists().where(feedback.c.user_id != but_for))))


def acceptance_by_day(connection: Connection, since: float) -> list[Day]:
    """Oldest first, without the days on which nothing was confirmed."""
    number = func.floor(feedback.c.at / _DAY_SECONDS).label("day")
    rows = select(number, *feedback.c["shown_count", "taken_count"]).where(feedback.c.at >= since).subquery()
    query = select(rows.c.day, func.count(), func.sum(rows.c.shown_count), func.sum(rows.c.taken_count))
    return [
        Day(date(1970, 1, 1) + timedelta(days), *counts)
        for days, *counts in connection.execute(query.group_by(rows.c.day).order_by(rows.c.day))
    ]
