"""Subscriptions, dismissed and pinned tags, and what was taken of what was shown."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, update

from app.corpus.merges import Merges
from app.records import Subscription
from app.storage import changes, erasures, merges
from app.storage.changes import Change
from app.storage.database import in_list, upsert
from app.storage.keys import digest
from app.storage.schema import feedback, preferences, subscriptions

Preference = Literal["dismissed", "pinned"]


class Preferences(NamedTuple):
    """Folded tags with their spellings."""

    dismissed: dict[str, str]
    pinned: dict[str, str]

    def merged(self, made: Merges) -> "Preferences":
        """Where a merge joins a pinned tag and a dismissed one, it is pinned."""
        pinned = made.keyed(self.pinned)
        dismissed = made.keyed(self.dismissed).items()
        return Preferences({tag: spelling for tag, spelling in dismissed if tag not in pinned}, pinned)


class Shown(NamedTuple):
    """The folded tags that a video's uploader had been shown when they confirmed it."""

    video_id: str
    user_id: str
    at: float
    shown: list[str]


class Acceptance(NamedTuple):
    videos: int
    shown: int
    taken: int

    @property
    def rate(self) -> float | None:
        return self.taken / self.shown if self.shown else None


def _key(user_id: str, channel_id: str) -> str:
    return f"{user_id}\0{channel_id}"


def subscribe(connection: Connection, imported: Sequence[Subscription]) -> int:
    """Add those that were not ended, and name no erased user. Returns their number."""
    pairs = [(one.user_id, one.channel_id) for one in imported]
    erased = erasures.times(connection, "user", (user_id for pair in pairs for user_id in pair))
    ended = erasures.times(connection, "subscription", (_key(*pair) for pair in pairs))
    added = [
        pair for pair in pairs if max(ended[_key(*pair)], *map(erased.__getitem__, pair)) == erasures.NEVER
    ]
    upsert(connection, subscriptions, [{"user_id": user, "channel_id": other} for user, other in set(added)])
    changes.log(connection, Change.SUBSCRIPTIONS, {user_id for user_id, _ in added})
    return len(added)


def replace_subscriptions(connection: Connection, user_id: str, channel_ids: Sequence[str]) -> None:
    before = set(subscriptions_of(connection, [user_id]).get(user_id, ()))
    ended, begun = before.difference(channel_ids), set(channel_ids) - before
    erasures.mark(connection, "subscription", {_key(user_id, channel): None for channel in ended})
    theirs = delete(subscriptions).filter_by(user_id=user_id)
    connection.execute(theirs.where(in_list(connection, subscriptions.c.channel_id, ended)))
    row = {"user_id": user_id, "since": time.time()}
    upsert(connection, subscriptions, [row | {"channel_id": channel} for channel in begun])
    changes.log(connection, Change.SUBSCRIPTIONS, [user_id])


def subscriptions_of(
    connection: Connection, user_ids: Sequence[str] | None = None
) -> dict[str, Sequence[str]]:
    query = select(subscriptions.c.user_id, subscriptions.c.channel_id).order_by(*subscriptions.primary_key)
    if user_ids is not None:
        query = query.where(subscriptions.c.user_id.in_(user_ids))
    followed: dict[str, list[str]] = defaultdict(list)
    for user_id, channel_id in connection.execute(query):
        followed[user_id].append(channel_id)
    return dict(followed)


def subscription_times(connection: Connection) -> dict[tuple[str, str], float]:
    """When each user began to follow each channel, where that is known."""
    dated = select(subscriptions).where(subscriptions.c.since.is_not(None))
    return {(user_id, channel_id): since for user_id, channel_id, since in connection.execute(dated)}


_PREFERENCES = (
    select(*preferences.c["kind", "tag", "spelling"])
    .where(preferences.c.user_id == bindparam("user"))
    .order_by(preferences.c.tag)
)


def preferences_of(connection: Connection, user_id: str) -> Preferences:
    found = Preferences({}, {})
    for row in connection.execute(_PREFERENCES, {"user": user_id}):
        getattr(found, row.kind)[row.tag] = row.spelling
    return found


def prefer(connection: Connection, user_id: str, kind: Preference, tags: Mapping[str, str]) -> None:
    rows = [
        {"user_id": user_id, "digest": digest(tag), "tag": tag, "spelling": spelling, "kind": kind}
        for tag, spelling in tags.items()
    ]
    upsert(connection, preferences, rows)


def unprefer(connection: Connection, user_id: str, kind: Preference, tags: Collection[str]) -> None:
    """Also the tags that are merged with these folded ones."""
    if stored := getattr(preferences_of(connection, user_id), kind):
        preferred = merges.of_tags(connection, [*stored, *tags]).preferred
        ended = set(map(preferred, tags))
        digests = [digest(tag) for tag in stored if preferred(tag) in ended]
        theirs = delete(preferences).filter_by(user_id=user_id)
        connection.execute(theirs.where(in_list(connection, preferences.c.digest, digests)))


def record_feedback(
    connection: Connection, video_id: str, user_id: str, shown: list[str], taken: list[str]
) -> None:
    row = {"video_id": video_id, "user_id": user_id, "at": time.time(), "shown": shown, "taken": taken}
    upsert(connection, feedback, [row | {"shown_count": len(shown), "taken_count": len(taken)}])


def feedback_of(connection: Connection, user_id: str) -> list[dict[str, Any]]:
    query = select(*feedback.c["video_id", "at", "shown", "taken"]).where(feedback.c.user_id == user_id)
    return [row._asdict() for row in connection.execute(query.order_by(feedback.c.at))]


def shown_page(connection: Connection, after: str, size: int) -> list[Shown]:
    query = select(*feedback.c[Shown._fields]).where(feedback.c.video_id > after)
    return list(map(Shown._make, connection.execute(query.order_by(feedback.c.video_id).limit(size))))


def replace_shown(connection: Connection, records: Iterable[Shown]) -> None:
    """Leaves a video that has been confirmed again since its record was read."""
    for video_id, _, at, shown in records:
        connection.execute(update(feedback).filter_by(video_id=video_id, at=at).values(shown=shown))


def acceptance(connection: Connection, user_id: str | None = None, since: float | None = None) -> Acceptance:
    query = select(func.count(), func.sum(feedback.c.shown_count), func.sum(feedback.c.taken_count))
    if user_id is not None:
        query = query.where(feedback.c.user_id == user_id)
    if since is not None:
        query = query.where(feedback.c.at >= since)
    return Acceptance(*(number or 0 for number in connection.execute(query).one()))
