"""Autocomplete."""

from dataclasses import replace
from itertools import islice

from app.cache.corpus import CorpusCache
from app.corpus.view import View
from app.fusion.others_tags import may_complete
from app.language.tags import fold
from app.records import Form
from app.service.users import Counted, spelled
from app.signals.query import Query


def complete(corpus_cache: CorpusCache, user_id: str, prefix: str, limit: int) -> list[Counted]:
    """Tags that begin with what was typed: the user's own, then the site's, then unused terms."""
    typed = fold(prefix)
    with corpus_cache.current() as cached:
        view, policy = View(cached.corpus, user_id), cached.policy
        matching = view.lexicon.prefixes.starting_with(typed) if typed else view.own_tags.ids
        uses = view.own_uses(matching)
        best = view.best_tags(matching, uses, 3 * limit)
        own = zip(view.lexicon.names(matching[best]), uses[best].tolist(), strict=True)
        found = {tag: Counted(tag, int(count)) for tag, count in own}
        ids, _ = view.popular(3 * limit + 30, typed, by_uploaders=True)
        others = dict(zip(view.lexicon.names(ids), view.usage(ids)[0].tolist(), strict=True))
        fair = may_complete(Query(view, Form(title=prefix)), list(others))
        for tag in others if policy.closed else fair:
            found.setdefault(tag, Counted(tag, others[tag], own=False))
        for tag in islice(filter(policy.allows, cached.allowed_terms(typed)), 3 * limit):
            found.setdefault(tag, Counted(tag, 0, own=False))
        allowed = list(filter(policy.allows, found))[: 3 * limit]
        spellings = map(policy.terms.get, allowed, spelled(view, allowed))
        entries = (
            replace(found[tag], tag=spelling) for tag, spelling in zip(allowed, spellings, strict=True)
        )
        return [entry for entry in entries if policy.accepts([entry.tag])][:limit]
