"""Routes about one user."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request
from pydantic import BaseModel, Field

from app.api import examples
from app.api.context import TheCaller, TheCorpusCache, TheSite, TheUser, check_user
from app.api.keys import Keyring
from app.errors import InvalidInput
from app.language.tags import fold
from app.records import MAX_SUBSCRIPTIONS, Id, Record, Tag
from app.service import tags, users, videos
from app.service.users import Profile
from app.storage.users import Preference

router = APIRouter(tags=["Users"])
TagInPath = Annotated[Tag, Path()]


class Subscriptions(Record):
    model_config = examples.sent(examples.SUBSCRIPTIONS)

    channels: list[Id] = Field(max_length=MAX_SUBSCRIPTIONS)


class TokenRequest(Record):
    model_config = examples.sent({"user_id": "u1"})

    user_id: Id


class Token(BaseModel):
    token: str
    expires_in: int = Field(description="Seconds.")


class Completions(BaseModel):
    tags: list[users.Counted]


class Dismissed(BaseModel):
    tags: list[str]


@router.post("/tokens", responses=examples.replying(examples.TOKEN))
async def make_token(asked: TokenRequest, request: Request) -> Token:
    """A short-lived token for one user's browser."""
    keyring: Keyring = request.app.state.keyring
    return Token(token=keyring.token(asked.user_id), expires_in=keyring.token_seconds)


@router.get("/tags", responses=examples.replying(examples.COMPLETIONS))
def complete_tags(
    corpus_cache: TheCorpusCache,
    caller: TheCaller,
    prefix: Annotated[Tag, Query()] = "",
    user_id: Annotated[Id | None, Query()] = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> Completions:
    """Autocomplete, the user's own tags first, forgiving case and accents."""
    user_id = check_user(caller, user_id or caller.user_id or "")
    return Completions(tags=tags.complete(corpus_cache, user_id, prefix, limit))


@router.get("/users/{user_id:text}/profile", responses=examples.replying(examples.PROFILE))
def get_profile(user_id: TheUser, corpus_cache: TheCorpusCache) -> Profile:
    """What reeltag has learned of a user."""
    return users.profile(corpus_cache, user_id)


@router.put("/users/{user_id:text}/subscriptions", responses=examples.replying(examples.SUBSCRIPTIONS))
def put_subscriptions(user_id: TheUser, subscriptions: Subscriptions, site: TheSite) -> Subscriptions:
    """Replace the list of accounts that a user follows."""
    users.subscribe(site, user_id, subscriptions.channels)
    return subscriptions


@router.get("/users/{user_id:text}/dismissed", responses=examples.replying(examples.DISMISSED))
def get_dismissed(user_id: TheUser, site: TheSite) -> Dismissed:
    """The tags that are not suggested to this user."""
    return Dismissed(tags=users.dismissed_tags(site, user_id))


@router.put("/users/{user_id:text}/{kind}/{tag:text}", status_code=204)
def add_preference(user_id: TheUser, kind: Preference, tag: TagInPath, site: TheSite) -> None:
    """A dismissed tag stays away until the user undoes that or uses it. A pinned one is always offered."""
    if fold(tag) in (".", ".."):  # clients shorten DELETE /users/u/pinned/.. to DELETE /users/u
        raise InvalidInput(f"The tags `.` and `..` cannot be {kind}, since a URL gives them another meaning.")
    users.prefer(site, user_id, kind, tag)


@router.delete("/users/{user_id:text}/{kind}/{tag:text}", status_code=204)
def remove_preference(user_id: TheUser, kind: Preference, tag: TagInPath, site: TheSite) -> None:
    users.unprefer(site, user_id, kind, tag)


@router.get("/users/{user_id:text}/export", responses=examples.replying(examples.USER_EXPORT))
def export_user(user_id: TheUser, corpus_cache: TheCorpusCache) -> dict[str, Any]:
    """All that is held on a user."""
    return users.export(corpus_cache, user_id)


@router.delete("/users/{user_id:text}", status_code=204)
def delete_user(user_id: TheUser, site: TheSite) -> None:
    """Erase a user, their videos and their influence."""
    videos.erase_user(site, user_id)
