"""Tidying tags: finding likely duplicates, merging them, and undoing that."""

import time
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.cache.corpus import CorpusCache
from app.corpus.merges import Merges
from app.corpus.view import View
from app.errors import Conflict, InvalidInput, NotFound, TooLarge
from app.language.detection import detect
from app.language.tags import distinct, fold
from app.service.users import spelled
from app.storage import merges
from app.storage.site import Site
from app.vocabulary.duplicates import duplicates

MOST_MERGES = 10_000
_MOST_COMPARED = 10_000
_TITLES_FOR_LANGUAGE = 50


class Used(NamedTuple):
    tag: str
    videos: int


class Merge(NamedTuple):
    tag: str
    into: str
    preferred: str


def likely_duplicates(corpus_cache: CorpusCache, language: str | None, limit: int) -> list[list[Used]]:
    """Among the most used tags. A group starts with the tag to prefer, which others see already if any is."""
    with corpus_cache.current() as cached:
        view, policy = View(cached.corpus, ""), cached.policy
        videos = cached.corpus.by_tag.count(every := np.arange(len(view.lexicon)))
        ids = view.best_tags(every, videos.astype(float), _MOST_COMPARED)
        ids = ids[np.argsort(-view.usage(ids)[0], kind="stable")]
        counts = dict(zip(view.lexicon.names(ids), videos[ids].tolist(), strict=True))
        titles = "\n".join(cached.corpus.titles[row] for row in view.newest(_TITLES_FOR_LANGUAGE))
        own_terms = cached.own_terms
    usual = corpus_cache.site.settings.language
    tags = [tag for tag in counts if not policy.blocked.is_in(tag)]
    groups = duplicates(tags, language or detect(titles, [usual]) or usual, own_terms)[:limit]
    with corpus_cache.current() as cached:
        view = View(cached.corpus, "")
        return [list(map(Used, spelled(view, group), map(counts.__getitem__, group))) for group in groups]


def listed(site: Site) -> list[Merge]:
    """Newest first."""
    with site.database.read() as connection:
        made = Merges(pairs := merges.pairs(connection))
    return [Merge(tag, into, made.spellings[made.preferred(fold(tag))]) for tag, into in reversed(pairs)]


def merge(corpus_cache: CorpusCache, tags: Iterable[str], into: str) -> None:
    """A tag that was merged before leaves its earlier merge."""
    if not (target := fold(into)):
        raise InvalidInput("The preferred tag is empty. Send more than spaces and `#`.")
    if not (merged := {tag: spelling for tag, spelling in distinct(tags).items() if tag != target}):
        raise InvalidInput("Name a tag other than the preferred one. Capitals alone make no other tag.")
    into, policy = distinct([into])[target], corpus_cache.latest().policy
    with corpus_cache.site.database.revise() as connection:
        made = merges.load(connection)
        if looping := next((merged[tag] for tag in merged if made.leads_to(target, tag)), None):
            raise Conflict(f"“{into}” is merged into “{looping}”. Undo that first.")
        if not policy.allows(made.preferred(target)) and any(map(policy.allows, merged)):
            raise Conflict(f"“{into}” is blocked, or is not in the closed vocabulary. Prefer an allowed tag.")
        if len(made) + sum(tag not in made for tag in merged) > MOST_MERGES:
            raise TooLarge(f"A site can have {MOST_MERGES:,} merged tags. Undo some merges first.")
        merges.add(connection, merged.values(), into, time.time())


def undo(site: Site, tag: str) -> None:
    """The tags that were merged into this one stay with it."""
    with site.database.revise() as connection:
        if not merges.remove(connection, fold(tag)):
            raise NotFound("That tag is not merged. GET /admin/tags/merges lists those that are.")
