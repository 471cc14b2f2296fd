"""Routes for load balancers and monitoring."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.api import examples
from app.api.context import TheSite
from app.storage import jobs

router = APIRouter(tags=["Health"])


class Alive(BaseModel):
    status: str = "ok"


class Ready(Alive):
    workers: int = Field(description="With none, suggestions do without the pictures.")


@router.get("/healthz", responses=examples.replying(examples.ALIVE))
async def alive() -> Alive:
    return Alive()


@router.get("/readyz", responses=examples.replying(examples.READY))
def ready(site: TheSite) -> Ready:
    """Whether this process can suggest: it has loaded the site, and reaches the database."""
    with site.database.read() as connection:
        return Ready(workers=jobs.live_workers(connection))
