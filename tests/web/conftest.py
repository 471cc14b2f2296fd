"""One browser, one service, and the example site on another origin."""

import os
from threading import Thread
from uuid import uuid4

import pytest
import uvicorn
from fastapi import Request
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from examples.host_site.host import create_site, signed_in_user
from tests.clips import write_clip
from tests.servers import API_KEY, Server, eventually, free_port
from tests.web.browsers import CHROMIUM, chromium
from tests.web.forms import Form

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)
# Playwright keeps an event loop running in this thread, so the fixtures must end with this package.
shared = pytest.fixture(scope="package")


@shared
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    with chromium() as launched:
        yield launched


@shared
def host_port():
    return free_port()


@shared
def service(browser, host_port, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("web"), cors_origins=f"http://127.0.0.1:{host_port}") as running:
        yield running


@shared
def host(service, host_port, tmp_path_factory):
    """The example site's address. A cookie names the user, and /page serves any markup."""
    site = create_site(service.url, API_KEY, tmp_path_factory.mktemp("published"))

    def user_of(request: Request):
        return bytes.fromhex(request.cookies["user"]).decode()

    @site.get("/page")
    def page(markup: str):
        policy = f"default-src 'self' {service.url}; media-src blob:"
        return HTMLResponse(markup, headers={"Content-Security-Policy": policy})

    site.dependency_overrides[signed_in_user] = user_of
    server = uvicorn.Server(uvicorn.Config(site, port=host_port, log_config=None, ws="none"))
    (thread := Thread(target=server.run)).start()
    eventually(lambda: server.started)
    yield f"http://127.0.0.1:{host_port}"
    server.should_exit = True
    thread.join()


@shared
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clips") / "clip.mp4", [1, 2])


@pytest.fixture
def user():
    return f"ü/{uuid4().hex}"  # needs escaping in a path


@pytest.fixture
def new_page(browser, user):
    """A test fails if its pages throw, break their content security policy, or call another host."""
    contexts, faults = [], []

    def new_page(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(PATIENCE_MS)
        context.add_cookies([{"name": "user", "value": user.encode().hex(), "url": "http://127.0.0.1"}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        local = "http://127.0.0.1:", "http://localhost:", "blob:", "data:"
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def form(page, host, service, user):
    return Form(page, host, service.url, user)
