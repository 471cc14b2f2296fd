"""What a process that ranks holds in memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from app.cache.replica import Replica
from app.cache.vocabulary import load_own_terms
from app.classifiers.text_model import TextModel
from app.corpus import saving
from app.corpus.corpus import Corpus
from app.corpus.prefixes import Prefixes
from app.fusion.model import Model
from app.fusion.policy import Policy
from app.language.tags import distinct
from app.runtime.batches import batches
from app.storage import merges, models, tag_lists, text_model, users, videos
from app.storage.changes import Change, Changed
from app.vocabulary.own_terms import OwnTerms
from app.vocabulary.phrase_list import PhraseList


@dataclass(frozen=True)
class RankingData:
    corpus: Corpus
    model: Model
    policy: Policy
    """The operator's rules, to which a request adds the uploader's."""
    own_terms: OwnTerms
    text_model: TextModel | None

    def prepare(self) -> None:
        """Do now what the first request would wait for."""
        self.own_terms.prepare()
        if self.text_model:
            self.text_model.prepare()

    def allowed_terms(self, prefix: str, inner: bool) -> Iterator[str]:
        """The operator's terms that `Prefixes.starting_with` finds, in their order."""
        terms, prefixes = self._terms
        return map(terms.__getitem__, prefixes.starting_with(prefix, inner))

    @cached_property
    def _terms(self) -> tuple[list[str], Prefixes]:
        prefixes = Prefixes(terms := list(self.policy.terms))
        prefixes.add(np.arange(len(terms)))
        return terms, prefixes


def load_corpus(connection: Connection) -> Corpus:
    corpus = Corpus(videos.in_time_order(connection), merges.load(connection))
    corpus.subscriptions = users.subscriptions_of(connection)
    return corpus


class CorpusCache(Replica[RankingData]):
    name = "corpus"
    imports = keeps_erased = True
    format = saving.FORMAT
    kinds = frozenset(
        [
            Change.VIDEOS,
            Change.IMPORT_ENDED,
            Change.SUBSCRIPTIONS,
            Change.FORGOTTEN,
            Change.MODEL,
            Change.TAG_LISTS,
            Change.VOCABULARY,
            Change.MERGES,
        ]
    )

    def load(self, connection: Connection, snapshot: Path | None) -> RankingData:
        corpus = saving.load(snapshot) if snapshot else load_corpus(connection)
        model, own_terms = models.active(connection), load_own_terms(connection, self.site.settings)
        policy = self._policy(connection, own_terms)
        return RankingData(
            corpus, model, policy, own_terms, text_model.load(connection) if model.reads_text else None
        )

    def maintain(self) -> None:
        super().maintain()
        self._state.prepare()

    def save(self, state: RankingData, snapshot: Path) -> None:
        saving.save(state.corpus, snapshot)

    def apply(self, connection: Connection, state: RankingData, changed: Changed) -> RankingData:
        corpus = state.corpus
        if Change.MERGES in changed:
            corpus.follow(merges.load(connection))
        written = changed.get(Change.VIDEOS, set()) | changed.get(Change.IMPORTED, set())
        for batch in batches(written | corpus.outdated, 10_000):
            stored = list(videos.in_time_order(connection, batch))
            corpus.remove(batch)
            corpus.put(stored)
        for batch in batches(changed.get(Change.SUBSCRIPTIONS, ())):
            corpus.subscriptions |= dict.fromkeys(batch, ()) | users.subscriptions_of(connection, batch)
        if Change.MODEL in changed or not changed.get(Change.FORGOTTEN, set()).isdisjoint(
            state.model.uploaders
        ):
            state = replace(state, model=models.active(connection))
        if changed.keys() & {Change.MODEL, Change.FORGOTTEN}:  # the latter follows a hiding or a deletion
            state = replace(state, text_model=text_model.load(connection) if state.model.reads_text else None)
        if Change.VOCABULARY in changed:
            state = replace(state, own_terms=load_own_terms(connection, self.site.settings))
        if changed.keys() & {Change.TAG_LISTS, Change.VOCABULARY, Change.MERGES}:
            state = replace(state, policy=self._policy(connection, state.own_terms))
        return state

    def _policy(self, connection: Connection, own_terms: OwnTerms) -> Policy:
        blocked = distinct(tag_lists.blocked(connection))
        return Policy(
            blocked=PhraseList({*blocked, *map(merges.of_tags(connection, blocked).preferred, blocked)}),
            terms={key: term.tag for key, term in own_terms.thesaurus.terms.items()},
            closed=own_terms.closed,
            platform=self.site.settings.platform,
        )


class PassingCorpusCache(CorpusCache):
    """It keeps no snapshot: on a worker's machine, nothing would renew one, and erased data would stay."""

    name = "passing"
    saved = False
