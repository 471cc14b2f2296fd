"""The operator's lists, as plain tags: the blocklist, and the vocabulary."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from sqlalchemy import Connection

from app.language.tags import distinct, fold
from app.service.vocabulary import store
from app.storage import tag_lists, vocabulary
from app.storage.site import Site
from app.vocabulary.term_records import TermRecord

TagList = Literal["blocklist", "vocabulary", "closed-vocabulary"]


def _tags(connection: Connection, name: TagList) -> list[str]:
    if name == "blocklist":
        return tag_lists.blocked(connection)
    stored = vocabulary.load(connection)
    return [term.tag for term in stored.terms] if stored.closed or name == "vocabulary" else []


def get(site: Site, name: TagList) -> list[str]:
    with site.database.read() as connection:
        return _tags(connection, name)


def change(site: Site, name: TagList, changed: Callable[[list[str]], Iterable[str]]) -> None:
    """An empty closed list lifts the rule, and leaves a vocabulary that is not closed as it is."""
    with site.database.revise() as connection:
        tags = list(distinct(changed(_tags(connection, name))).values())
        if name == "blocklist":
            return tag_lists.block(connection, tags)
        terms, closed = [TermRecord(tag=tag) for tag in tags], vocabulary.load(connection).closed
        if name == "vocabulary" or terms or closed:
            store(connection, terms, closed if name == "vocabulary" else bool(terms))
        return None


def add_and_remove(site: Site, name: TagList, add: Sequence[str], remove: Iterable[str]) -> None:
    """Leaves every other entry as it is by now. Removing and adding a tag respells it."""
    removed = distinct(remove)
    change(site, name, lambda tags: [*(tag for tag in tags if fold(tag) not in removed), *add])
