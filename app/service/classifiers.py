"""Training the classifiers and their categories."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection

from app.categories.discovery import LEAST_TAGS, Category, best_videos, candidates, discover
from app.categories.pairs import Pair
from app.categories.recogniser import Recognisers
from app.classifiers.fitting import MOST_EXAMPLES, TrainingSet
from app.classifiers.labels import LEAST_VIDEOS
from app.classifiers.modalities import Modality
from app.classifiers.prediction import Classifier, ClassifierSet
from app.corpus.view import COMMON
from app.encoders.base import Space
from app.errors import Unavailable
from app.language.tags import fold
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.service.categories import description_pairs
from app.storage import categories, classifiers, spaces, videos
from app.storage.is_a import repository_of
from app.storage.site import Site

BROWSED = 100
"""The videos that are kept for each category."""


def _training_set(connection: Connection, settings: Settings) -> TrainingSet:
    return TrainingSet(
        classifiers.examples(connection, spaces.active(connection), settings.descriptor, MOST_EXAMPLES)
    )


def for_replay(connection: Connection, settings: Settings) -> Recognisers | None:
    training_set = TrainingSet(
        classifiers.examples(connection, spaces.active(connection), False, MOST_EXAMPLES)
    )
    phrases = training_set.index.phrases
    return Recognisers(training_set, repository_of(connection, settings, phrases)) if phrases else None


def known_instances(site: Site, learned: Sequence[Classifier] | None = None) -> set[str]:
    """What mining may take for an instance: tags of videos that are not private, and learned phrases."""
    with site.database.read() as connection:
        tags = videos.shared_tags(connection)
        learned = learned or classifiers.load(connection, spaces.active(connection))
    return {*map(fold, tags), *(one.tag for one in learned)}


class Discovered(NamedTuple):
    found: Sequence[Category]
    best: Mapping[str, Sequence[tuple[float, str]]]
    message: str


class Trained(NamedTuple):
    """Classifiers with their categories, which serve only once they are stored."""

    space: Space | None
    kept: Sequence[Classifier]
    described: Sequence[Pair] | None
    discovered: Discovered
    message: str

    def store(self, connection: Connection, tags: Sequence[str] = ()) -> None:
        """As the active model's. Call inside `Database.revise`."""
        classifiers.save(connection, self.kept, self.space, tags)
        if self.described is not None:
            categories.replace_description_pairs(connection, self.described)
        categories.replace(connection, self.discovered.found, self.discovered.best)


def fit(site: Site, progress: Progress, tags: Sequence[str] = ()) -> Trained:
    """All classifiers, or only those of some folded `tags`, and the categories that follow."""
    with site.database.read() as connection:
        space, training_set = spaces.active(connection), _training_set(connection, site.settings)
        others = [one for one in classifiers.load(connection, space) if one.tag not in tags] if tags else []
    kept, tried, described = [], set[str](), None
    for modality in Modality if training_set.index.phrases else ():
        progress(f"Training classifiers on {modality}")
        fitted = training_set.fit(modality, only=tags or None)
        kept += fitted.kept
        tried |= fitted.errors.keys()
    if kept and not tags:
        progress("Mining descriptions")
        with suppress(Unavailable):  # it needs the install extra
            described = description_pairs(site, known_instances(site, kept))
    progress("Discovering categories")
    with site.database.read() as connection:
        discovered = _discover(
            connection, site.settings, ClassifierSet([*others, *kept]), training_set, described
        )
    modalities = ", ".join(
        f"{count:,} on {modality}" for modality, count in Counter(one.modality for one in kept).items()
    )
    learned = f"{len({one.tag for one in kept}):,} of {len(tried):,} tags{f' ({modalities})' if kept else ''}"
    message = (
        f"Classifiers: kept {learned}. {discovered.message}"
        if tried
        else f"Too little data for classifiers: a tag needs {LEAST_VIDEOS} videos with media, from {COMMON} "
        f"uploaders unless one or two have nearly all videos, "
        "and as many without the tag. Videos with media that are not private: "
        f"{len(training_set.examples):,}."
    )
    return Trained(space, kept, described, discovered, message)


def retrain(site: Site, progress: Progress, tags: Sequence[str] = ()) -> str:
    """Replace the active model's classifiers, or only those of some `tags`. Says how it went."""
    trained = fit(site, progress, tags := list(map(fold, tags)))
    with site.database.revise() as connection:
        trained.store(connection, tags)
    return trained.message


def rediscover(site: Site, progress: Progress) -> str:
    """Bring the categories in line with the stored classifiers and pairs. Says how it went."""
    progress("Discovering categories")
    with site.database.read() as connection:
        classifier_set = ClassifierSet(classifiers.load(connection, spaces.active(connection)))
        found, best, message = _discover(
            connection, site.settings, classifier_set, _training_set(connection, site.settings)
        )
    with site.database.revise() as connection:
        categories.replace(connection, found, best)
    return message


def _discover(
    connection: Connection,
    settings: Settings,
    classifier_set: ClassifierSet,
    training_set: TrainingSet,
    described: Sequence[Pair] | None = None,
) -> Discovered:
    if not classifier_set.tags:
        return Discovered(
            [], {}, "No categories: they need classifiers, which `reeltag train` fits to videos with media."
        )
    repository = repository_of(connection, settings, classifier_set.tags, described)
    if not (possible := candidates(classifier_set.tags, repository)):
        return Discovered(
            [],
            {},
            f"No categories: none has {LEAST_TAGS} tags with a classifier. "
            "`reeltag categories mine` and `reeltag categories load` add is-a pairs.",
        )
    found = discover(classifier_set, repository, training_set.examples)
    public = (
        classifiers.public_examples(connection, spaces.active(connection), settings.descriptor)
        if found
        else iter(())
    )
    best = best_videos(classifier_set, found, public, BROWSED)
    return Discovered(found, best, f"Categories: kept {len(found):,} of {len(possible):,}.")
