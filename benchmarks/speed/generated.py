"""A large site, generated from a real log and from the vectors of real pictures."""

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
from sqlalchemy import insert, select, update

from app.encoders.base import unit_rows
from app.extractors.keyframe_vectors import KeyframeVectors
from app.media.keyframe import Keyframe
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.service.vectors import active_space
from app.storage import extractions, schema
from app.storage.site import Site

Row = dict


def rows_of(log: Path) -> list[Row]:
    with gzip.open(log, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(one) + "\n" for one in rows)
    return path


def scaled(known: list[Row]) -> Iterator[Row]:
    """Copies of the log with other uploaders. A third of each copy's tags are new to the site."""
    yield from known
    for copy in count(1):
        for one in known:
            tags = [f"{tag} {copy}" if len(tag) % 3 == copy % 3 else tag for tag in one["tags"]]
            yield one | {"id": f"{one['id']}-{copy}", "user_id": f"{one['user_id']}-{copy}", "tags": tags}


def blends(real: Floats, number: int, rng: np.random.Generator) -> Floats:
    """Each is mostly one real vector, with shares of three others. They keep the real ones' spread."""
    shares = np.array([0.8, 0.4, 0.3, 0.3], np.float32)
    centre = real.mean(axis=0)
    return unit_rows(centre + shares @ (real - centre)[rng.integers(len(real), size=(number, len(shares)))])


def give_keyframes(site: Site, real: Floats) -> None:
    """One for each video, straight into the tables. They all have the same small picture."""
    space, rng = active_space(site), np.random.default_rng(0)
    jpeg = Keyframe.of(np.zeros((8, 8, 3), np.uint8)).jpeg
    with site.database.read() as connection:
        videos = connection.execute(select(*schema.videos.c["id", "user_id"]).order_by("id")).all()
    for batch in batches(videos, 10_000):
        vectors = (KeyframeVectors.stored(row[None], space.name) for row in blends(real, len(batch), rng))
        rows = {
            schema.assets: [
                {"id": key, "user_id": user, "created_at": 0, "seconds": [None]} for key, user in batch
            ],
            schema.keyframes: [{"asset_id": key, "position": 0, "jpeg": jpeg} for key, _ in batch],
            schema.extractions: [extractions.row("asset", key, next(vectors)) for key, _ in batch],
        }
        with site.database.write() as connection:
            for table, values in rows.items():
                connection.execute(insert(table), values)
    with site.database.write() as connection:
        connection.execute(update(schema.videos).values(asset_id=schema.videos.c.id))
