"""The pages and the widget's files. They hold no data, so they need no key."""

from pathlib import Path

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_WEB = Path(__file__).parent.parent / "web"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; media-src blob:; "
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Modules import each other, so a browser that kept one without asking could mix two versions.
_EVERY_FILE = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}

router = APIRouter(include_in_schema=False)


class _Files(StaticFiles):
    """Any origin may load them: a site that is not yet allowed to call the API still gets its tag field."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_EVERY_FILE | {"Access-Control-Allow-Origin": "*"})
        return response


def _page(name: str) -> FileResponse:
    headers = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"}
    return FileResponse(_WEB / name, headers=_EVERY_FILE | headers)


@router.get("/")
async def demo() -> FileResponse:
    return _page("demo.html")


@router.get("/admin")
async def admin() -> FileResponse:
    return _page("admin.html")


@router.get("/admin/review")
async def review() -> FileResponse:
    return _page("review.html")


@router.get("/docs")
async def docs() -> FileResponse:
    return _page("docs.html")


@router.get("/admin/")
@router.get("/docs/")
async def without_slash(request: Request) -> RedirectResponse:
    """Relative, so that it holds under a path prefix."""
    return RedirectResponse(f"../{Path(request.url.path).name}")


def install(app: FastAPI) -> None:
    app.include_router(router)
    app.mount("/static/swagger", _Files(packages=[("fastapi_offline", "static")]))
    app.mount("/static", _Files(directory=_WEB / "static"))
