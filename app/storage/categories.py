"""The is-a pairs, the discovered categories and their best videos."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, distinct, func, select, update

from app.categories.discovery import Category
from app.categories.pairs import Pair
from app.records import LONGEST_ID
from app.runtime.batches import batches
from app.storage import changes
from app.storage.changes import Change
from app.storage.database import upsert
from app.storage.keys import fits_index
from app.storage.models import ACTIVE_VERSION
from app.storage.schema import assets, categories, category_videos, pairs, videos
from app.storage.visibility import PUBLIC

_DESCRIPTION = "description:"


class Member(NamedTuple):
    """A public video in a category."""

    id: str
    user_id: str
    title: str | None
    score: float
    keyframes: list[float | None]


def _insert_pairs(connection: Connection, found: Iterable[tuple[str, Pair]]) -> None:
    """Without those that are too long for a key. A category's name is an id, as in its path."""
    rows = {
        (source, *pair[:2]): {"source": source, **pair._asdict()}
        for source, pair in found
        if len(pair.category) <= LONGEST_ID and fits_index(source, pair.instance, pair.category)
    }
    for batch in batches(rows.values(), 5_000):
        upsert(connection, pairs, batch)


def replace_pairs(connection: Connection, source: str, found: Sequence[Pair]) -> None:
    """Reading a source again does not count its pairs twice. Of a repeated pair, the most frequent stays."""
    connection.execute(delete(pairs).where(pairs.c.source == source))
    _insert_pairs(connection, ((source, pair) for pair in sorted(found, key=lambda pair: pair.frequency)))
    changes.log(connection, Change.CLASSIFIERS)


def replace_description_pairs(connection: Connection, found: Sequence[Pair]) -> None:
    connection.execute(delete(pairs).where(pairs.c.video_id.is_not(None)))
    public = _still_public(connection, (pair.video_id or "" for pair in found))
    _insert_pairs(connection, ((f"{_DESCRIPTION}{p.video_id}", p) for p in found if p.video_id in public))
    changes.log(connection, Change.CLASSIFIERS)


def _still_public(connection: Connection, video_ids: Iterable[str]) -> set[str]:
    return {
        video_id
        for batch in batches(set(video_ids))
        for video_id in connection.scalars(select(videos.c.id).where(videos.c.id.in_(batch), PUBLIC))
    }


def public_descriptions(connection: Connection) -> Iterator[tuple[str, str, str]]:
    query = select(*videos.c["id", "user_id", "description"]).where(PUBLIC, videos.c.description != "")
    return (tuple(row) for row in connection.execute(query.execution_options(yield_per=1_000)))


def pairs_of(connection: Connection, instances: Collection[str]) -> list[Pair]:
    query = select(*pairs.c[Pair._fields]).outerjoin(videos).where(pairs.c.video_id.is_(None) | PUBLIC)
    return [
        Pair(*row)
        for batch in batches(instances)
        for row in connection.execute(query.where(pairs.c.instance.in_(batch)))
    ]


def sizes_of(connection: Connection, names: Collection[str]) -> dict[str, int]:
    query = select(pairs.c.category, func.count(distinct(pairs.c.instance))).group_by(pairs.c.category)
    return {
        name: size
        for batch in batches(names)
        for name, size in connection.execute(query.where(pairs.c.category.in_(batch)))
    }


def replace(
    connection: Connection, found: Sequence[Category], best: Mapping[str, Sequence[tuple[float, str]]]
) -> None:
    """Those of the active model. Call inside `Database.revise`."""
    version = connection.scalar(select(ACTIVE_VERSION))
    connection.execute(delete(categories).filter_by(version=version))
    upsert(connection, categories, [category._asdict() | {"version": version} for category in found])
    public = _still_public(connection, (video_id for scored in best.values() for _, video_id in scored))
    rows = [
        {"version": version, "category": name, "video_id": video_id, "score": score}
        for name, scored in best.items()
        for score, video_id in scored
        if video_id in public
    ]
    upsert(connection, category_videos, rows)
    changes.log(connection, Change.CLASSIFIERS)


def narrow(connection: Connection, version: int, name: str, tags: Sequence[str]) -> None:
    """Leave a category only these tags. With none, it goes. Call inside `Database.revise`."""
    statement = update(categories).values(tags=tags) if tags else delete(categories)
    connection.execute(statement.filter_by(version=version, name=name))
    changes.log(connection, Change.CLASSIFIERS)


def load(connection: Connection, name: str | None = None, version: int | None = None) -> list[Category]:
    """Of a model version, by default the active one."""
    query = select(*categories.c[Category._fields]).order_by(categories.c.disagreement, categories.c.name)
    query = query.where(categories.c.version == (ACTIVE_VERSION if version is None else version))
    return [Category(*row) for row in connection.execute(query.filter_by(name=name) if name else query)]


def members(connection: Connection, name: str, most: int) -> list[Member]:
    query = (
        select(*videos.c["id", "user_id", "title"], category_videos.c.score, assets.c.seconds)
        .join_from(category_videos, videos)
        .join(assets, assets.c.id == videos.c.asset_id)
        .where(category_videos.c.version == ACTIVE_VERSION, category_videos.c.category == name, PUBLIC)
    )
    ranked = query.order_by(category_videos.c.score.desc(), videos.c.id).limit(most)
    return [Member._make(row) for row in connection.execute(ranked)]
