"""The classifiers that a worker holds in memory."""

from pathlib import Path

from sqlalchemy import Connection

from app.cache.replica import Replica
from app.categories.recogniser import Recogniser
from app.classifiers.prediction import ClassifierSet
from app.encoders.base import Space
from app.storage import categories, classifiers, spaces
from app.storage.changes import Change, Changed
from app.storage.is_a import repository_of


class ClassifierCache(Replica[tuple[Space | None, Recogniser]]):
    """The classifiers that serve, beside the space of the vectors that they read."""

    name = "classifiers"
    saved = False
    kinds = frozenset([Change.CLASSIFIERS, Change.SPACE])

    def load(self, connection: Connection, snapshot: Path | None) -> tuple[Space | None, Recogniser]:
        classifier_set = ClassifierSet(classifiers.load(connection, space := spaces.active(connection)))
        repository = repository_of(connection, self.site.settings, classifier_set.tags)
        return space, Recogniser(classifier_set, repository, categories.load(connection))

    def apply(
        self, connection: Connection, state: object, changed: Changed
    ) -> tuple[Space | None, Recogniser]:
        return self.load(connection, None)
