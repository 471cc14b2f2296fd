"""The classifiers, and what they are trained on."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, delete, or_, select

from app.classifiers.modalities import Example, FeatureSet, Modality, pooled
from app.classifiers.prediction import Classifier
from app.classifiers.validation import FOLDS
from app.corpus.video import Audience, Video
from app.encoders.base import Space
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.storage import assets, changes
from app.storage.changes import Change
from app.storage.database import in_list, upsert
from app.storage.keys import fits_index
from app.storage.models import ACTIVE_VERSION
from app.storage.schema import classifiers, codebooks, summaries, vectors, videos
from app.storage.visibility import NOT_PRIVATE, PUBLIC

_FIGURES = Classifier._fields[3:]
_SEEING = Modality.BOTH, Modality.PICTURES


def _values(data: bytes | None) -> Floats | None:
    return None if data is None else np.frombuffer(data, "<f2").astype(np.float32)


def summaries_of(connection: Connection, asset_id: str | None) -> FeatureSet:
    """An asset's feature set, but for the pictures."""
    rows = connection.execute(
        select(summaries.c.kind, summaries.c.data).where(summaries.c.asset_id == asset_id)
    )
    return FeatureSet(**{kind: _values(data) for kind, data in rows})


def _perceived(space: Space | None, descriptors: bool) -> Select[Any]:
    query = select(*videos.c["id", "user_id", "published_at", "tags", "visibility", "title"])
    parts = []
    for table, key, wanted in (
        (vectors.alias(), "space", space.name if space else ""),
        (summaries.alias(), "kind", Modality.SOUND.value),
        (summaries.alias(), "kind", Modality.DESCRIPTOR.value if descriptors else ""),
    ):
        query = query.outerjoin(table, (table.c.asset_id == videos.c.asset_id) & (table.c[key] == wanted))
        parts.append(table.c.data)
    return query.add_columns(*parts).where(
        videos.c.asset_id.is_not(None), or_(*(p.is_not(None) for p in parts))
    )


def _example(row: Sequence[Any], space: Space | None) -> Example:
    video_id, owner, published_at, tags, visibility, title, pictures, sound, descriptor = row
    video = Video(video_id, owner, published_at, tags, Audience.of(visibility), title or "")
    frames = assets.unpacked(pictures, space) if pictures and space else None
    return Example(video, FeatureSet(pooled(frames), _values(sound), _values(descriptor)))


def examples(connection: Connection, space: Space | None, descriptors: bool, most: int) -> list[Example]:
    """The newest videos with media that are not private, oldest first."""
    query = _perceived(space, descriptors).where(NOT_PRIVATE)
    query = query.order_by(videos.c.published_at.desc(), videos.c.id.desc()).limit(most)
    return [_example(row, space) for row in connection.execute(query.execution_options(yield_per=500))][::-1]


def public_examples(connection: Connection, space: Space | None, descriptors: bool) -> Iterator[Example]:
    query = _perceived(space, descriptors).where(PUBLIC).execution_options(yield_per=500)
    return (_example(row, space) for row in connection.execute(query))


def load(connection: Connection, space: Space | None) -> list[Classifier]:
    """The active model's, without those that read another encoder's vectors."""
    usable = classifiers.c.space.is_(None) | (classifiers.c.space == (space.name if space else ""))
    return [
        Classifier(
            Modality(row.modality),
            row.tag,
            np.frombuffer(row.parameters, "<f4").reshape(FOLDS, -1),
            **row.figures,
        )
        for row in connection.execute(
            select(classifiers).where(classifiers.c.version == ACTIVE_VERSION, usable)
        )
    ]


def labels(connection: Connection, active: bool = False) -> Sequence[str]:
    """Of every kept model, or only of the `active` one."""
    query = select(classifiers.c.tag).distinct()
    return connection.scalars(query.where(classifiers.c.version == ACTIVE_VERSION) if active else query).all()


def remove(connection: Connection, tags: Collection[str]) -> None:
    """From every kept model. Call inside `Database.revise`."""
    connection.execute(delete(classifiers).where(in_list(connection, classifiers.c.tag, tags)))
    changes.log(connection, Change.CLASSIFIERS)


def save(
    connection: Connection, fitted: Sequence[Classifier], space: Space | None, tags: Sequence[str]
) -> None:
    """Replace the active model's classifiers of these tags, or all. Call inside `Database.revise`."""
    version = connection.scalar(select(ACTIVE_VERSION))
    replaced = delete(classifiers).filter_by(version=version)
    connection.execute(replaced.where(in_list(connection, classifiers.c.tag, tags)) if tags else replaced)
    for batch in batches(fitted, 200):
        rows = [
            {
                "version": version,
                "modality": one.modality.value,
                "tag": one.tag,
                "space": space.name if space and one.modality in _SEEING else None,
                "parameters": one.parameters.astype("<f4").tobytes(),
                "figures": {name: getattr(one, name) for name in _FIGURES},
            }
            for one in batch
            if fits_index(one.tag)
        ]
        upsert(connection, classifiers, rows)
    changes.log(connection, Change.CLASSIFIERS)


def codebook(connection: Connection) -> bytes | None:
    data: bytes | None = connection.scalar(select(codebooks.c.data))
    return data


def keep_first_codebook(connection: Connection, data: bytes) -> bytes:
    """Descriptors of different codebooks would not compare. Call inside `Database.revise`."""
    if (first := codebook(connection)) is None:
        upsert(connection, codebooks, [{"kind": Modality.DESCRIPTOR.value, "data": data}])
    return first or data
