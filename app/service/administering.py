"""The operator's controls: model versions and lists of tags."""

from collections.abc import Iterable

from app.service.site import Site
from app.storage import models, tag_lists
from app.storage.tag_lists import TagList
from app.tags import distinct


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
