"""Filling the is-a repository, discovering categories, and browsing them."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from app.cache.corpus import CorpusCache
from app.categories import sources
from app.categories.discovery import LEAST_TAGS, Category, is_broad_enough
from app.categories.pairs import Pair
from app.corpus.view import View
from app.errors import NotFound
from app.fusion.others_tags import may_reach
from app.index.matches import VisualMatches
from app.language.tags import fold
from app.signals.classifiers import categories_of, still_used
from app.signals.query import Query
from app.storage import categories
from app.storage.categories import Member
from app.storage.is_a import repository_of
from app.storage.site import Site

_MOST_FOR_AN_UPLOAD = 5


def _store(site: Site, path: Path, found: Sequence[Pair]) -> int:
    with site.database.revise() as connection:
        categories.replace_pairs(connection, path.resolve().as_uri(), found)
    return len({pair[:2] for pair in found})


def load_pairs(site: Site, path: Path) -> int:
    """From WordNet's folder or a table. Returns how many there are."""
    return _store(site, path, list((sources.wordnet_pairs if path.is_dir() else sources.table_pairs)(path)))


def mine_file(site: Site, path: Path, known: Collection[str]) -> int:
    from app.categories.mining import mine

    return _store(site, path, mine(sources.paragraphs_of(path), known))


def description_pairs(site: Site, known: Collection[str]) -> list[Pair]:
    """Of public videos. A block that an uploader pastes under every video counts once."""
    from app.categories.mining import mine

    found: dict[tuple[str, ...], Pair] = {}
    with site.database.read() as connection:
        for video_id, user_id, description in categories.public_descriptions(connection):
            for pair in mine(description.splitlines(), known):
                found[user_id, pair.instance, pair.category] = pair._replace(video_id=video_id)
    return list(found.values())


def mine_descriptions(site: Site, known: Collection[str]) -> int:
    found = description_pairs(site, known)
    with site.database.revise() as connection:
        categories.replace_description_pairs(connection, found)
    return len({pair[:2] for pair in found})


def queries_in(logs: Sequence[Path]) -> Iterator[str]:
    return (fold(line) for log in logs for line in sources.lines_of(log, errors="replace") if line.strip())


def current(corpus_cache: CorpusCache, name: str | None = None, version: int | None = None) -> list[Category]:
    """The categories, less the tags and pairs whose videos were deleted or hidden since training."""
    with corpus_cache.site.database.read() as connection:
        stored = categories.load(connection, name, version)
        tags = list({tag for category in stored for tag in category.tags})
        repository = repository_of(connection, corpus_cache.site.settings, tags)
    with corpus_cache.current() as cached:
        known = still_used(View(cached.corpus, ""), tags) if tags else set()
    linked = {(one.link.category, tag) for tag in known for one in repository.best(tag)}
    left = (one._replace(tags=[tag for tag in one.tags if (one.name, tag) in linked]) for one in stored)
    return [category for category in left if is_broad_enough(category.tags)]


def of_upload(corpus_cache: CorpusCache, visual: VisualMatches, user_id: str) -> dict[str, float]:
    """An upload's best categories, with their scores."""
    if not visual.placed:
        return {}
    with corpus_cache.current() as cached:
        query, blocked = Query(View(cached.corpus, ""), visual=visual), cached.policy.blocked
        viewer = user_id if query.view.is_library else ""
        scores = categories_of(View(cached.corpus, viewer), visual.placed, LEAST_TAGS)
        allowed = [name for name in scores if not blocked.is_in(name) and may_reach(query, name)]
    return {name: scores[name] for name in allowed[:_MOST_FOR_AN_UPLOAD]}


def browse(corpus_cache: CorpusCache, name: str, most: int) -> tuple[Category, list[Member]]:
    if not fold(name) or not (found := current(corpus_cache, fold(name))):
        raise NotFound("There is no such category. GET /categories lists them.")
    with corpus_cache.site.database.read() as connection:
        return found[0], categories.members(connection, found[0].name, most)
