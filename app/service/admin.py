"""The operator's view of the site, and of its model versions."""

import time
from typing import NamedTuple

from app.language.tags import fold, unaccented
from app.service import components
from app.service.components import Component
from app.service.demo import DEMO_USER
from app.storage import jobs, models, statistics
from app.storage.jobs import Job
from app.storage.site import Site
from app.training.dataset import LEAST_CHECKED, LEAST_FITTED

_CHARTED_SECONDS = 90 * 86_400
_NAMED_UPLOADERS = 20
_FOUND_UPLOADERS = 8


class Setup(NamedTuple):
    connected: bool
    trained: bool
    retrain: str | float
    least_videos_to_train: int = LEAST_FITTED + LEAST_CHECKED


class Overview(NamedTuple):
    size: statistics.Size
    workers: int
    busiest_uploaders: list[str]
    acceptance: list[statistics.Day]
    retraining: Job | None
    evaluation: Job | None
    setup: Setup
    components: list[Component]


def overview(site: Site) -> Overview:
    with site.database.read() as connection:
        connected = statistics.has_feedback(connection, but_for=DEMO_USER)
        trained = any(one.version and one.active for one in models.versions(connection))
        return Overview(
            statistics.size(connection),
            jobs.live_workers(connection),
            [one.user_id for one in statistics.uploaders(connection, _NAMED_UPLOADERS)],
            statistics.acceptance_by_day(connection, time.time() - _CHARTED_SECONDS),
            jobs.latest(connection, "retrain"),
            jobs.latest(connection, "evaluate"),
            Setup(connected, trained, site.settings.retrain),
            components.of_site(site.settings),
        )


def find_uploaders(site: Site, search: str) -> list[statistics.Uploader]:
    """Those whose id holds the text, whatever its case and accents: that very id, and then the busiest."""
    wanted = unaccented(fold(search))
    with site.database.read() as connection:
        uploaders = statistics.uploaders(connection, None if search else _FOUND_UPLOADERS)
    found = (one for one in uploaders if wanted in unaccented(fold(one.user_id)))
    return sorted(found, key=lambda one: one.user_id != search)[:_FOUND_UPLOADERS]


def versions(site: Site) -> list[models.Version]:
    with site.database.read() as connection:
        return models.versions(connection)


def activate(site: Site, version: int) -> None:
    with site.database.revise() as connection:
        models.activate(connection, version)
        if models.is_held(connection):
            jobs.cancel(connection, "retrain", "It was stopped by a rollback.")


def is_held(site: Site) -> bool:
    with site.database.read() as connection:
        return models.is_held(connection)


def lift_hold(site: Site) -> None:
    with site.database.write_alone() as connection:
        models.lift_hold(connection)
