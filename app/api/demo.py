"""Routes for the demo page. They are no part of the API."""

from fastapi import APIRouter, Request

from app.api.context import TheCaller, TheSite, VideoId
from app.api.keys import Keyring
from app.api.users import Token, TokenRequest
from app.api.videos import Accepted
from app.errors import Forbidden
from app.service import demo

router = APIRouter(prefix="/demo", include_in_schema=False)


@router.post("/tokens")
async def make_token(asked: TokenRequest, request: Request) -> Token:
    keyring: Keyring = request.app.state.keyring
    return Token(token=keyring.token(asked.user_id, for_demo=True), expires_in=keyring.token_seconds)


@router.put("/videos/{id:text}")
def publish(id: VideoId, draft: demo.Draft, site: TheSite, caller: TheCaller) -> Accepted:
    if not (caller.for_demo and caller.user_id):
        raise Forbidden("Only the demo page's token can publish here. A back end calls PUT /videos/{id}.")
    return Accepted(id=demo.publish(site, caller.user_id, id, draft))


def link(keyring: Keyring, host: str, port: int) -> str:
    """The token is in the fragment, which a browser sends to nobody."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
    return f"http://{address}/#user={demo.DEMO_USER}&token={keyring.token(demo.DEMO_USER, for_demo=True)}"
