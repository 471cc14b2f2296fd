"""Assembles the HTTP service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from threading import Event

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from app.api import (
    admin,
    catalogue,
    categories,
    demo,
    health,
    merges,
    metrics,
    pages,
    problems,
    suggestions,
    users,
    videos,
    vocabulary,
)
from app.api.access import AccessControl
from app.api.context import BEARER
from app.api.keys import Keyring
from app.api.request_log import RequestLog
from app.api.waiting import Pollers
from app.cache.corpus import CorpusCache
from app.cache.text import text_setup
from app.extractors.results import Results
from app.fusion.trees import shipped
from app.records import Form
from app.runtime.threads import repeat
from app.signals.form_text import analyse_ahead
from app.storage.site import Site


def create_app(site: Site) -> FastAPI:
    """Loads the site, so the application is ready as soon as it listens."""
    settings, corpus_cache, keyring = site.settings, CorpusCache(site), Keyring.of(site.settings)
    corpus_cache.latest().prepare()
    shipped()
    analyse_ahead(
        Form(title="Baking bread"), Results(), text_setup(settings)
    )  # loads the models and word lists

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        repeat(corpus_cache.maintain, 0.2, stopping := Event())
        yield
        stopping.set()

    app = FastAPI(
        title="reeltag",
        summary="Suggests tags while someone uploads a video.",
        description="To try a call, press Authorize and give the API key, or the admin key for `/admin`.",
        version=version("reeltag"),
        lifespan=lifespan,
        responses=problems.RESPONSES,
        docs_url=None,  # pages.py serves it without other hosts
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.corpus_cache, app.state.keyring, app.state.pollers = corpus_cache, keyring, Pollers.of(site)
    for module in (suggestions, videos, users, categories, admin, vocabulary, merges, catalogue):
        app.include_router(module.router, dependencies=[BEARER])
    app.include_router(metrics.router, dependencies=[BEARER])
    app.include_router(health.router)
    app.include_router(demo.router)
    pages.install(app)
    problems.install(app)
    app.add_middleware(AccessControl, keyring=keyring, site=site)
    app.add_middleware(RequestLog, meter=site.meter)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.cors_origins,
        allow_methods=["*"],
        allow_headers=["Authorization", "Content-Type"],
        expose_headers=["Location", "Retry-After", "X-Request-ID"],
        max_age=7200,
    )
    return app
