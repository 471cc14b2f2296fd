"""Training the classifiers and their categories, and holding them in a worker's memory."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from app.categories.discovery import LEAST_TAGS, best_videos, candidates, discover
from app.categories.recogniser import Recogniser, Recognisers
from app.classifiers.bank import Bank
from app.classifiers.fitting import MOST_EXAMPLES, Course
from app.classifiers.labels import LEAST_VIDEOS
from app.classifiers.senses import Sense
from app.corpus.video import Audience
from app.corpus.view import COMMON
from app.encoders.base import Space
from app.errors import Conflict, Unavailable
from app.progress import Progress
from app.service.categories import mine_descriptions, repository_of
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


def known_instances(site: Site) -> set[str]:
    """What mining may take for an instance: tags of videos that are not private, and learned phrases."""
    with site.database.read() as connection:
        shared = (video for video in videos.in_time_order(connection) if video.audience >= Audience.UNSTATED)
        tags = {tag for video in shared for tag in video.tags}
        return {*map(fold, tags), *(one.tag for one in classifiers.load(connection, _space(connection)))}


def retrain(
    site: Site, progress: Progress, may_commit: Callable[[Connection], bool] = bool, tags: Sequence[str] = ()
) -> str:
    """Train all classifiers, or only those of some `tags`, and discover categories. Says how it went."""
    with site.database.read() as connection:
        space, course = _space(connection), _course(connection, site.settings)
    tags, kept, tried = list(map(fold, tags)), [], set[str]()
    for sense in Sense if course.index.phrases else ():
        progress(f"Training classifiers on {sense}")
        fitted = course.fit(sense, only=tags or None)
        kept += fitted.kept
        tried |= fitted.errors.keys()
    with site.database.revise() as connection:
        if not may_commit(connection):
            raise Conflict("The training outlasted its lease. Start it again.")
        classifiers.save(connection, kept, space, tags)
    if kept and not tags:
        progress("Mining descriptions")
        with suppress(Unavailable):  # it needs the install extra
            mine_descriptions(site, known_instances(site))
    found = rediscover(site, progress, course)
    if not tried:
        return (
            f"Too little data for classifiers: a tag needs {LEAST_VIDEOS} videos with media from {COMMON} "
            f"uploaders, and as many without the tag. Videos with media that are not private: "
            f"{len(course.examples):,}."
        )
    senses = ", ".join(f"{count:,} on {sense}" for sense, count in Counter(one.sense for one in kept).items())
    learned = f"{len({one.tag for one in kept}):,} of {len(tried):,} tags{f' ({senses})' if kept else ''}"
    return f"Classifiers: kept {learned}. {found}"


def rediscover(site: Site, progress: Progress, course: Course | None = None) -> str:
    """Bring the categories in line with the stored classifiers and pairs. Says how it went."""
    progress("Discovering categories")
    with site.database.read() as connection:
        bank = Bank(classifiers.load(connection, space := _space(connection)))
        repository = repository_of(connection, site.settings, bank.tags)
        found = discover(bank, repository, (course or _course(connection, site.settings)).examples)
        public = (
            classifiers.public_examples(connection, space, site.settings.descriptor) if found else iter(())
        )
        best = best_videos(bank, found, public, BROWSED)
    with site.database.revise() as connection:
        categories.replace(connection, found, best)
    if not bank.tags:
        return "No categories: they need classifiers, which `reeltag train` fits to videos with media."
    if not (possible := candidates(bank.tags, repository)):
        return (
            f"No categories: none has {LEAST_TAGS} tags with a classifier. "
            "`reeltag categories mine` and `reeltag categories load` add is-a pairs."
        )
    return f"Categories: kept {len(found):,} of {len(possible):,}."
