"""The classifiers, and what they are trained on."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, delete, func, or_, select

from app.classifiers.modalities import Example, FeatureSet, Modality, pooled
from app.classifiers.prediction import Classifier
from app.classifiers.validation import FOLDS
from app.corpus.video import Audience, Video
from app.encoders.base import Space
from app.extractors.descriptor import Descriptor
from app.extractors.keyframe_vectors import KeyframeVectors
from app.extractors.sound import Sound
from app.runtime.batches import batches
from app.storage import changes, merges
from app.storage.changes import Change
from app.storage.database import in_list, upsert
from app.storage.extractions import made_by
from app.storage.keys import fits_index
from app.storage.models import ACTIVE_VERSION
from app.storage.schema import classifiers, extractions, videos
from app.storage.visibility import NOT_PRIVATE, PUBLIC

_FIGURES = Classifier._fields[3:]
_SEEING = Modality.BOTH, Modality.PICTURES


def _with_features(space: Space | None, descriptors: bool) -> Select[Any]:
    query = select(*videos.c["id", "user_id", "published_at", "tags", "visibility", "title"])
    parts = []
    for extractor, model in (
        (KeyframeVectors.name, space.name if space else ""),
        (Sound.name, Sound.model),
        (Descriptor.name, Descriptor.model if descriptors else ""),
    ):
        table = extractions.alias()
        found = (table.c.asset_id == videos.c.asset_id) & (func.length(table.c.data) > 0)
        query = query.outerjoin(table, found & made_by(extractor, model, table))
        parts.append(table.c.data)
    return query.add_columns(*parts).where(
        videos.c.asset_id.is_not(None), or_(*(p.is_not(None) for p in parts))
    )


def _example(row: Sequence[Any]) -> Example:
    video_id, owner, published_at, tags, visibility, title, pictures, sound, descriptor = row
    video = Video(video_id, owner, published_at, tags, Audience.of(visibility), title or "")
    frames = KeyframeVectors.loads(pictures) if pictures else None
    summaries = (Sound.loads(sound) if sound else None, Descriptor.loads(descriptor) if descriptor else None)
    return Example(video, FeatureSet(pooled(frames), *summaries))


def examples(connection: Connection, space: Space | None, descriptors: bool, most: int) -> list[Example]:
    """The newest videos with media that are not private, oldest first."""
    query = _with_features(space, descriptors).where(NOT_PRIVATE)
    query = query.order_by(videos.c.published_at.desc(), videos.c.id.desc()).limit(most)
    made = merges.load(connection)
    found = map(_example, connection.execute(query.execution_options(yield_per=500)))
    return [one._replace(video=made.applied_to(one.video)) for one in found][::-1]


def public_examples(connection: Connection, space: Space | None, descriptors: bool) -> Iterator[Example]:
    query = _with_features(space, descriptors).where(PUBLIC).execution_options(yield_per=500)
    return (_example(row) for row in connection.execute(query))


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
