"""The operator's terms, from the database and from `REELTAG_VOCABULARY`."""

from pathlib import Path

from sqlalchemy import Connection

from app.cache.replica import Replica
from app.cache.text import text_setup
from app.runtime.settings import Settings
from app.storage import vocabulary
from app.storage.changes import Change, Changed
from app.storage.vocabulary import StoredVocabulary
from app.vocabulary.own_terms import OwnTerms
from app.vocabulary.term_records import TermRecord, as_terms
from app.vocabulary.wordlist import Term, read_terms

_MOST_PICTURED = 5_000
"""The picture model is slow to read a term, and every upload is compared with each."""


def all_terms(stored: StoredVocabulary, settings: Settings) -> list[Term]:
    """A closed vocabulary allows no others, so the file's then count only for what pictures show."""
    in_file = (
        read_terms([settings.vocabulary])
        if settings.vocabulary and not (stored.closed and stored.terms)
        else []
    )
    return as_terms([*stored.terms, *map(TermRecord.of, in_file)], settings.language)


def pictured_terms(stored: StoredVocabulary, settings: Settings) -> list[Term]:
    """Those that get a vector from the picture model."""
    return as_terms(stored.terms, settings.language) if len(stored.terms) <= _MOST_PICTURED else []


def load_own_terms(connection: Connection, settings: Settings) -> OwnTerms:
    stored = vocabulary.load(connection)
    if not stored.terms and not settings.vocabulary:
        return OwnTerms()
    tagger, vectors = text_setup(settings).tagger, vocabulary.vectors(connection, settings.text_model)
    return OwnTerms(all_terms(stored, settings), stored.closed, vectors, tagger.encoder if tagger else None)


class OwnTermsCache(Replica[OwnTerms]):
    """For a process that holds no corpus. Nothing is loaded until it is first asked."""

    name = "terms"
    saved = False
    kinds = frozenset([Change.VOCABULARY])

    def load(self, connection: Connection, snapshot: Path | None) -> OwnTerms:
        return load_own_terms(connection, self.site.settings)

    def apply(self, connection: Connection, state: OwnTerms, changed: Changed) -> OwnTerms:
        return self.load(connection, None)
