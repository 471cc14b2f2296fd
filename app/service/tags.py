"""Autocomplete."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from app.cache.corpus import CorpusCache, RankingData
from app.corpus.ids import distinct_ids
from app.corpus.view import View
from app.fusion.others_tags import may_complete
from app.language.tags import fold, unaccented
from app.records import Form
from app.service.users import Counted, spelled
from app.signals.query import Query

_MOST_MERGED = 50


def complete(corpus_cache: CorpusCache, user_id: str, prefix: str, limit: int) -> list[Counted]:
    """Tags that begin with what was typed and, while there is room, those with a later word that does."""
    found: dict[str, Counted] = {}
    with corpus_cache.current() as cached:
        view = View(cached.corpus, user_id)
        for inner in (False, True) if fold(prefix) else (False,):
            if len(found) < limit:
                for entry in _matches(cached, view, prefix, inner, 3 * limit):
                    found.setdefault(entry.tag, entry)
    return list(found.values())[:limit]


def _through_merges(view: View, typed: str, inner: bool) -> list[str]:
    """The preferred tags of merged ones that match. One that the viewer cannot see must be typed whole."""
    merged = sorted(view.merges.completing(typed, inner), key=len)[:_MOST_MERGED] if view.merges else []
    known = (tag for tag in merged if unaccented(tag) == unaccented(typed) or view.knows_merged(tag))
    return list(map(view.merges.preferred, known))


def _matches(cached: RankingData, view: View, prefix: str, inner: bool, most: int) -> Iterator[Counted]:
    """The user's own, then the site's, then unused terms."""
    typed, policy = fold(prefix), cached.policy
    matching = view.lexicon.prefixes.starting_with(typed, inner) if typed else view.own_tags.ids
    if preferred := _through_merges(view, typed, inner) if typed else []:
        matching = distinct_ids(np.concatenate([matching, view.lexicon.ids(preferred)]))
    uses = view.own_uses(matching)
    best = view.best_tags(matching, uses, most)
    own = zip(view.lexicon.names(matching[best]), uses[best].tolist(), strict=True)
    found = {tag: Counted(tag, int(count)) for tag, count in own}

    ids, _ = view.popular(most + 30, matching if typed else None, by_uploaders=True)
    others = dict(zip(view.lexicon.names(ids), view.usage(ids)[0].tolist(), strict=True))
    for tag in others if policy.closed else may_complete(Query(view, Form(title=prefix)), list(others)):
        found.setdefault(tag, Counted(tag, others[tag], own=False))

    terms = chain(cached.allowed_terms(typed, inner), filter(policy.terms.__contains__, preferred))
    for tag in islice(filter(policy.allows, map(view.merges.preferred, terms)), most):
        found.setdefault(tag, Counted(tag, 0, own=False))

    allowed = list(filter(policy.allows, found))[:most]
    spellings = map(policy.terms.get, allowed, spelled(view, allowed))
    entries = (replace(found[tag], tag=spelling) for tag, spelling in zip(allowed, spellings, strict=True))
    return (entry for entry in entries if policy.accepts([entry.tag]))
