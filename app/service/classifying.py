"""Training the classifiers and their categories, and holding them in a worker's memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from app.categories.discovery import LEAST_TAGS, Category, best_videos, candidates, discover
from app.categories.pairs import Pair
from app.categories.recogniser import Recogniser, Recognisers
from app.classifiers.bank import Bank, Classifier
from app.classifiers.fitting import MOST_EXAMPLES, Course
from app.classifiers.labels import LEAST_VIDEOS
from app.classifiers.senses import Sense
from app.corpus.view import COMMON
from app.encoders.base import Space
from app.errors import Unavailable
from app.progress import Progress
from app.service.categories import description_pairs, repository_of
from app.service.follower import Follower
from app.service.site import Site
from app.settings import Settings
from app.storage import categories, classifiers, spaces, videos
from app.storage.changes import Change, Changed
from app.tags import fold

BROWSED = 100
"""The videos that are kept for each category."""


def _space(connection: Connection) -> Space | None:
    stored = spaces.find(connection)
    return stored.space if stored else None


def _course(connection: Connection, settings: Settings) -> Course:
    return Course(classifiers.examples(connection, _space(connection), settings.descriptor, MOST_EXAMPLES))


class Learned(Follower[tuple[Space | None, Recogniser]]):
    """The classifiers that serve, beside the space of the vectors that they read."""

    name = "classifiers"
    saved = False
    kinds = frozenset([Change.CLASSIFIERS, Change.SPACE])

    def load(self, connection: Connection, snapshot: Path | None) -> tuple[Space | None, Recogniser]:
        bank = Bank(classifiers.load(connection, space := _space(connection)))
        repository = repository_of(connection, self.site.settings, bank.tags)
        return space, Recogniser(bank, repository, categories.load(connection))

    def apply(
        self, connection: Connection, state: object, changed: Changed
    ) -> tuple[Space | None, Recogniser]:
        return self.load(connection, None)


def for_replay(connection: Connection, settings: Settings) -> Recognisers | None:
    course = Course(classifiers.examples(connection, _space(connection), False, MOST_EXAMPLES))
    phrases = course.index.phrases
    return Recognisers(course, repository_of(connection, settings, phrases)) if phrases else None


def known_instances(site: Site, learned: Sequence[Classifier] | None = None) -> set[str]:
    """What mining may take for an instance: tags of videos that are not private, and learned phrases."""
    with site.database.read() as connection:
        tags = videos.shared_tags(connection)
        learned = learned or classifiers.load(connection, _space(connection))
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
        space, course = _space(connection), _course(connection, site.settings)
        others = [one for one in classifiers.load(connection, space) if one.tag not in tags] if tags else []
    kept, tried, described = [], set[str](), None
    for sense in Sense if course.index.phrases else ():
        progress(f"Training classifiers on {sense}")
        fitted = course.fit(sense, only=tags or None)
        kept += fitted.kept
        tried |= fitted.errors.keys()
    if kept and not tags:
        progress("Mining descriptions")
        with suppress(Unavailable):  # it needs the install extra
            described = description_pairs(site, known_instances(site, kept))
    progress("Discovering categories")
    with site.database.read() as connection:
        discovered = _discover(connection, site.settings, Bank([*others, *kept]), course, described)
    senses = ", ".join(f"{count:,} on {sense}" for sense, count in Counter(one.sense for one in kept).items())
    learned = f"{len({one.tag for one in kept}):,} of {len(tried):,} tags{f' ({senses})' if kept else ''}"
    message = (
        f"Classifiers: kept {learned}. {discovered.message}"
        if tried
        else f"Too little data for classifiers: a tag needs {LEAST_VIDEOS} videos with media from {COMMON} "
        f"uploaders, and as many without the tag. Videos with media that are not private: "
        f"{len(course.examples):,}."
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
        bank = Bank(classifiers.load(connection, _space(connection)))
        found, best, message = _discover(connection, site.settings, bank, _course(connection, site.settings))
    with site.database.revise() as connection:
        categories.replace(connection, found, best)
    return message


def _discover(
    connection: Connection,
    settings: Settings,
    bank: Bank,
    course: Course,
    described: Sequence[Pair] | None = None,
) -> Discovered:
    if not bank.tags:
        return Discovered(
            [], {}, "No categories: they need classifiers, which `reeltag train` fits to videos with media."
        )
    repository = repository_of(connection, settings, bank.tags, described)
    if not (possible := candidates(bank.tags, repository)):
        return Discovered(
            [],
            {},
            f"No categories: none has {LEAST_TAGS} tags with a classifier. "
            "`reeltag categories mine` and `reeltag categories load` add is-a pairs.",
        )
    found = discover(bank, repository, course.examples)
    public = (
        classifiers.public_examples(connection, _space(connection), settings.descriptor)
        if found
        else iter(())
    )
    best = best_videos(bank, found, public, BROWSED)
    return Discovered(found, best, f"Categories: kept {len(found):,} of {len(possible):,}.")
