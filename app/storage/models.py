"""Model versions, each with its classifiers and categories. Version 0 is the shipped one, and has no row."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.errors import NotFound
from app.fusion.model import Model, Uploader
from app.fusion.personal import LeastSquaresSums
from app.fusion.similar_users import TRAITS
from app.fusion.thesis import Mix, Rule
from app.fusion.trees import Trees, shipped
from app.runtime.batches import batches
from app.signals.registry import SIGNALS
from app.storage import changes
from app.storage.changes import Change
from app.storage.schema import categories, classifiers, model_users, models

KEPT_VERSIONS = 5
ACTIVE_VERSION = func.coalesce(select(models.c.version).where(models.c.active).scalar_subquery(), 0)


class Version(NamedTuple):
    version: int
    created_at: float
    active: bool
    report: dict[str, Any]


def _packed(uploader: Uploader) -> bytes:
    mix = uploader.best_mix or np.full(len(Mix._fields), np.nan)
    parts = [[uploader.sums.uploads], uploader.traits, mix, uploader.sums.products.ravel()]
    return np.concatenate(parts).astype("<f8").tobytes()  # type: ignore[arg-type]


class _Unpacker:
    """Reads what was fitted with some list of signals, for today's list."""

    def __init__(self, signals: list[str]) -> None:
        self._selection = np.array([[*(name == old for old in signals), False] for name in SIGNALS], float)
        self._selection = np.vstack([self._selection, np.arange(len(signals) + 1) == len(signals)])
        self._same = signals == list(SIGNALS)
        self._size = len(signals)

    def sums(self, uploads: float, products: Any) -> LeastSquaresSums:
        table = np.reshape(products, (self._size, self._size + 1))
        return LeastSquaresSums(
            int(uploads), table if self._same else self._selection[:-1, :-1] @ table @ self._selection.T
        )

    def uploader(self, data: bytes) -> Uploader:
        uploads, traits, mix, products = np.split(
            np.frombuffer(data, "<f8"), np.cumsum([1, len(TRAITS), len(Mix())])
        )
        return Uploader(
            traits, self.sums(uploads[0], products), None if np.isnan(mix[0]) else Mix(*mix.tolist())
        )


def add(connection: Connection, model: Model, report: dict[str, Any]) -> int:
    """Store a model and switch to it."""
    version: int = (connection.scalar(select(func.max(models.c.version))) or 0) + 1
    parameters = {
        "signals": list(SIGNALS),
        "rule": model.rule,
        "rank_mix": model.rank_mix,
        "score_mix": model.score_mix,
        "by_rank": model.by_rank,
        "site": [model.site.uploads, model.site.products.tolist()],
        "trees": model.trees.text if model.trees else None,
        "corrects": shipped().checksum,
        "ranker_is_personal": model.ranker_is_personal,
        "offsets": model.offsets,
        "second_stage": dict(model.second_stage),
        "blend": model.blend,
        "reads_text": model.reads_text,
        "fitted_until": model.fitted_until,
    }
    row = {
        "version": version,
        "created_at": time.time(),
        "active": False,
        "report": report,
        "parameters": parameters,
    }
    connection.execute(insert(models), row)
    for batch in batches(model.uploaders.items()):
        rows = [{"version": version, "user_id": user, "data": _packed(uploader)} for user, uploader in batch]
        connection.execute(insert(model_users), rows)
    activate(connection, version)
    for table in (models, classifiers, categories):
        connection.execute(delete(table).where(table.c.version <= version - KEPT_VERSIONS))
    return version


def activate(connection: Connection, version: int) -> None:
    if version and version not in connection.scalars(select(models.c.version)).all():
        raise NotFound(f"There is no model version {version}. GET /admin/models lists those that are kept.")
    states = {"active": models.c.version == version, "rolled_back": models.c.version > version}
    connection.execute(update(models).values(states))
    changes.log(connection, Change.MODEL)
    changes.log(connection, Change.CLASSIFIERS)


def is_held(connection: Connection) -> bool:
    """Whether a rollback keeps automatic training off. A switch to the newest version ends that too."""
    return bool(connection.scalar(select(exists().where(models.c.rolled_back))))


def lift_hold(connection: Connection) -> None:
    connection.execute(update(models).values(rolled_back=False))


def versions(connection: Connection) -> list[Version]:
    """Newest first."""
    query = select(*models.c["version", "created_at", "active", "report"]).order_by(models.c.version.desc())
    stored = [Version(*row) for row in connection.execute(query)]
    return [*stored, Version(0, 0, not any(version.active for version in stored), {})]


def active(connection: Connection) -> Model:
    row = connection.execute(select(models.c.version, models.c.parameters).where(models.c.active)).first()
    if row is None:
        return Model()
    stored, unpack = row.parameters, _Unpacker(row.parameters["signals"])
    users = select(model_users.c.user_id, model_users.c.data).where(model_users.c.version == row.version)
    model = Model(
        Rule(*stored["rule"]),
        Mix(*stored["rank_mix"]),
        Mix(*stored["score_mix"]),
        stored["by_rank"],
        unpack.sums(*stored["site"]),
        {user: unpack.uploader(data) for user, data in connection.execute(users)},
        Trees(stored["trees"]) if stored["trees"] else None,
        stored["ranker_is_personal"],
        stored["offsets"],
        -np.inf if stored["fitted_until"] is None else stored["fitted_until"],  # JSON has no infinity
        stored.get("second_stage", {}),
        stored.get("blend", {}),
        stored.get("reads_text", False),
    )
    if stored.get("corrects") == shipped().checksum:
        return model
    # It corrects the trees of another release, so only its weights apply.
    return replace(model, trees=None, blend={}, offsets=Model().offsets, fitted_until=-np.inf)
