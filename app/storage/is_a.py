"""The is-a repository of a site, put together from its stored pairs and its word lists."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from app.categories import sources
from app.categories.pairs import Pair, Repository, forms_of
from app.runtime.settings import Settings
from app.storage import categories, vocabulary
from app.vocabulary.wordlist import STARTER_LISTS


@cache
def _listed_pairs(starter: bool, own: Path | None) -> list[Pair]:
    return sources.vocabulary_pairs([*(STARTER_LISTS if starter else ()), *filter(None, [own])])


def repository_of(
    connection: Connection, settings: Settings, tags: Collection[str], described: Sequence[Pair] | None = None
) -> Repository:
    """What is known of these tags: stored pairs, and the vocabulary's broader terms.

    Pairs that are `described` stand in for the stored ones from descriptions.
    """
    if not tags:
        return Repository()
    stored = [(term.tag, term.broader) for term in vocabulary.load(connection).terms]
    listed = [
        *_listed_pairs(settings.starter_vocabulary, settings.vocabulary),
        *sources.broader_pairs(stored),
    ]
    wanted = {form for tag in tags for form in forms_of(tag)}
    found = [
        pair for pair in categories.pairs_of(connection, wanted) if described is None or not pair.video_id
    ]
    found += [pair for pair in (*(described or ()), *listed) if pair.instance in wanted]
    stored_sizes = categories.sizes_of(connection, {pair.category for pair in found})
    return Repository(found, Counter(stored_sizes) + Counter(pair.category for pair in listed))
