"""Routes for the operator's vocabulary."""

from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api import examples
from app.api.context import TheSite
from app.errors import InvalidInput
from app.importers.options import Options
from app.records import Label, Language, Record
from app.service import vocabulary
from app.storage.site import Site
from app.storage.vocabulary import StoredVocabulary
from app.vocabulary.term_records import MOST_TERMS, TermRecord

router = APIRouter(prefix="/admin/vocabulary", tags=["Admin"])
_EXAMPLE = {
    "closed": True,
    "terms": [{"tag": "Brass instruments", "uri": "https://example.org/subjects/12", "broader": ["Music"]}],
}
_FILE_BODY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_CLOSED = "Whether only these terms are offered. If not, they are added to other tags."


class OwnVocabulary(Record):
    model_config = examples.sent(_EXAMPLE)
    model_config["extra"] = "forbid"

    closed: bool = Field(False, description=_CLOSED)
    terms: list[TermRecord] = Field(
        max_length=MOST_TERMS,
        fail_fast=True,
        description="A term may also be just its tag, and then keeps what is stored on it.",
    )


class Closing(Record):
    model_config = examples.sent({"closed": True})

    closed: bool = Field(description=_CLOSED)


class Saved(Record):
    closed: bool
    terms: int = Field(description="How many there are now.")

    @classmethod
    def of(cls, stored: StoredVocabulary) -> "Saved":
        return cls(closed=stored.closed, terms=len(stored.terms))


_SAVED = examples.replying({"closed": True, "terms": 198})


@router.get("", responses=examples.replying(_EXAMPLE))
def get_vocabulary(site: TheSite, limit: Annotated[int, Query(ge=0)] = MOST_TERMS) -> OwnVocabulary:
    stored = vocabulary.current(site)
    return OwnVocabulary(closed=stored.closed, terms=list(stored.terms[:limit]))


@router.put("", responses=_SAVED)
def put_vocabulary(given: OwnVocabulary, site: TheSite) -> Saved:
    """Replace the site's own terms."""
    return Saved.of(vocabulary.replace(site, given.terms, given.closed))


@router.patch("", responses=_SAVED)
def close_vocabulary(change: Closing, site: TheSite) -> Saved:
    """Close or open the vocabulary, and keep its terms."""
    return Saved.of(vocabulary.set_closed(site, change.closed))


def _load(site: Site, content: bytes, name: str, closed: bool, language: str | None) -> StoredVocabulary:
    with TemporaryDirectory() as folder:
        suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        path = Path(folder, "terms" + suffix * (suffix in (".csv", ".tsv")))
        path.write_bytes(content)
        try:
            return vocabulary.load_file(site, path, Options(), closed, language)
        except InvalidInput as error:
            raise InvalidInput(str(error).replace(str(path), name or "The file")) from None


@router.put("/file", responses=_SAVED, openapi_extra={"requestBody": {"content": _FILE_BODY}})
async def put_vocabulary_file(
    request: Request,
    site: TheSite,
    name: Annotated[Label, Query(description="The file's, which tells a table from a plain list.")] = "",
    closed: Annotated[bool, Query(description=_CLOSED)] = False,
    language: Annotated[
        Language | None, Query(description="Of the labels to offer. By default, the site's.")
    ] = None,
) -> Saved:
    """Replace the site's own terms with those of a plain list, a table or SKOS, sent as the body."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InvalidInput("Send the file itself as the body, as `curl --data-binary @FILE` does.")
    return Saved.of(await run_in_threadpool(_load, site, await request.body(), name, closed, language))
