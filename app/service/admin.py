"""The operator's view of the site, and controls: model versions and lists of tags."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from app.language.tags import distinct
from app.storage import jobs, models, statistics, tag_lists
from app.storage.jobs import Job
from app.storage.site import Site
from app.storage.tag_lists import TagList

_CHARTED_SECONDS = 90 * 86_400
_NAMED_UPLOADERS = 20


class Overview(NamedTuple):
    size: statistics.Size
    workers: int
    busiest_uploaders: list[str]
    acceptance: list[statistics.Day]
    retraining: Job | None
    evaluation: Job | None


def overview(site: Site) -> Overview:
    with site.database.read() as connection:
        return Overview(
            statistics.size(connection),
            jobs.live_workers(connection),
            statistics.busiest_uploaders(connection, _NAMED_UPLOADERS),
            statistics.acceptance_by_day(connection, time.time() - _CHARTED_SECONDS),
            jobs.latest(connection, "retrain"),
            jobs.latest(connection, "evaluate"),
        )


def versions(site: Site) -> list[models.Version]:
    with site.database.read() as connection:
        return models.versions(connection)


def activate(site: Site, version: int) -> None:
    with site.database.revise() as connection:
        models.activate(connection, version)


def tag_list(site: Site, name: TagList) -> list[str]:
    with site.database.read() as connection:
        return tag_lists.get(connection, name)


def replace_tag_list(site: Site, name: TagList, tags: Iterable[str]) -> None:
    with site.database.revise() as connection:
        tag_lists.replace(connection, name, list(distinct(tags).values()))
