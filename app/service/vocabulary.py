"""Replacing the operator's vocabulary, and giving its terms their vectors."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from app.cache.text import text_setup
from app.cache.vocabulary import all_terms, pictured_terms
from app.encoders.base import SIGLIP
from app.errors import Unavailable
from app.importers import term_files
from app.importers.options import Options
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.runtime.batches import batches
from app.runtime.progress import Progress
from app.runtime.settings import Settings
from app.storage import spaces, vocabulary
from app.storage.site import Site
from app.storage.vocabulary import StoredVocabulary
from app.vocabulary.evidence import embed_prompts
from app.vocabulary.own_terms import meaning_of
from app.vocabulary.term_records import TermRecord, merged


def current(site: Site) -> StoredVocabulary:
    with site.database.read() as connection:
        return vocabulary.load(connection)


def store(connection: Connection, terms: Sequence[TermRecord], closed: bool) -> StoredVocabulary:
    """A term that is given by its tag alone keeps the names and the URI that it has."""
    before = {fold(term.tag): term for term in vocabulary.load(connection).terms}
    kept = [
        before.get(fold(term.tag), term).model_copy(update={"tag": term.tag})
        if term.model_fields_set == {"tag"}
        else term
        for term in merged(terms)
    ]
    vocabulary.replace(connection, stored := StoredVocabulary(kept, closed))
    return stored


def replace(site: Site, terms: Sequence[TermRecord], closed: bool) -> StoredVocabulary:
    with site.database.revise() as connection:
        return store(connection, terms, closed)


def set_closed(site: Site, closed: bool) -> StoredVocabulary:
    with site.database.revise() as connection:
        return store(connection, vocabulary.load(connection).terms, closed)


def load_file(
    site: Site, path: Path, options: Options, closed: bool, language: str | None
) -> StoredVocabulary:
    stored = StoredVocabulary(term_files.read(path, options, language or site.settings.language), closed)
    with site.database.revise() as connection:
        vocabulary.replace(connection, stored)
    return stored


def _file_mark(settings: Settings) -> str:
    status = settings.vocabulary.stat() if settings.vocabulary else None
    return f"{status.st_size}:{status.st_mtime_ns}" if status else ""


def _models_behind(connection: Connection, settings: Settings) -> list[str]:
    if not vocabulary.exists(connection) and not settings.vocabulary:
        return []
    space, marks = spaces.active(connection), vocabulary.complete_for(connection)
    models = [settings.text_model] if settings.text_model != "off" else []
    models += [space.name] if space and settings.encoder == SIGLIP and space.name.startswith(SIGLIP) else []
    return [model for model in models if marks.get(model) != _file_mark(settings)]


def is_behind(site: Site) -> bool:
    """Whether `embed` has work to do."""
    with site.database.read() as connection:
        return bool(_models_behind(connection, site.settings))


def embed(site: Site, progress: Progress) -> None:
    """Store the vectors that terms lack: for their meaning, and for pictures."""
    settings = site.settings

    @cache
    def picture_tower() -> Callable[[Sequence[str]], Floats]:
        from app.encoders.siglip import SiglipText

        return SiglipText(settings.model, settings.lanes).embed

    def for_pictures(texts: Sequence[str]) -> Floats:
        return embed_prompts(texts, picture_tower())

    with site.database.read() as connection:
        stored, behind = vocabulary.load(connection), _models_behind(connection, settings)
    for model in behind:
        if model != settings.text_model:
            looks = [term.looks for term in pictured_terms(stored, settings)]
            _store(site, stored, model, looks, for_pictures, progress)
        elif tagger := text_setup(settings).tagger:
            meanings = list(map(meaning_of, all_terms(stored, settings)))
            _store(site, stored, model, meanings, tagger.encoder.embed, progress)
        else:
            raise Unavailable("The text model cannot be loaded, so terms match by their words alone.")


def _store(
    site: Site,
    stored: StoredVocabulary,
    model: str,
    texts: Sequence[str],
    encode: Callable[[Sequence[str]], Floats],
    progress: Progress,
) -> None:
    with site.database.read() as connection:
        known = vocabulary.vectors(connection, model)
    missing = [text for text in texts if text not in known]
    for done, batch in enumerate(batches(missing, 200)):
        progress(f"Embedding terms: {done * 200:,} of {len(missing):,}")
        known |= zip(batch, encode(batch), strict=True)
    with site.database.revise() as connection:
        mark = _file_mark(site.settings) if vocabulary.load(connection) == stored else None
        vocabulary.put_vectors(connection, model, {text: known[text] for text in texts}, mark)
