"""What routes ask for: the site, the caller, and ids from the path."""

from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, Path, Request, Response
from fastapi.security import HTTPBearer
from starlette.convertors import Convertor, register_url_convertor

from app.api.keys import Caller
from app.cache.corpus import CorpusCache
from app.errors import Forbidden
from app.records import Id
from app.storage.site import Site


class Jpeg(Response):
    media_type = "image/jpeg"


class _Text(Convertor[str]):
    """Any text, percent-encoded as one segment of a path."""

    regex = "[^/]+"

    def convert(self, value: str) -> str:
        return unquote(value)

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("text", _Text())


async def _corpus_cache(request: Request) -> CorpusCache:
    corpus_cache: CorpusCache = request.app.state.corpus_cache
    return corpus_cache


async def _site(request: Request) -> Site:
    return (await _corpus_cache(request)).site


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


TheCorpusCache = Annotated[CorpusCache, Depends(_corpus_cache)]
TheSite = Annotated[Site, Depends(_site)]
TheCaller = Annotated[Caller, Depends(_caller)]
VideoId = Annotated[Id, Path()]
Position = Annotated[int, Path(ge=0, le=1_000)]
BEARER = Depends(HTTPBearer(auto_error=False))
"""Tells OpenAPI what the gate enforces."""


def check_user(caller: Caller, user_id: str) -> str:
    if caller.user_id not in (None, user_id):
        raise Forbidden("A token opens only its own user's data.")
    return user_id


async def _user(user_id: Annotated[Id, Path()], caller: TheCaller) -> str:
    return check_user(caller, user_id)


TheUser = Annotated[str, Depends(_user)]
