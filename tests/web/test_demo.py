"""The demo page and the API reference."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.calls import publish
from tests.servers import API_KEY
from tests.web.forms import PHONE, accessibility_faults, overflows


def link(service, user):
    token = service.client.post("/tokens", json={"user_id": user}).json()["token"]
    return f"{service.url}/#user={quote(user)}&token={token}"


def videos(service, user):
    return service.client.get("/videos", params={"user_id": user}).json()["videos"]


def test_link_signs_in_and_leaves_the_address_bar(form, service, user):
    form.page.goto(link(service, user))
    form.reaches("ready")
    assert form.page.url == f"{service.url}/"
    form.page.reload()
    form.entry.fill("rye")
    form.button("Publish").click()
    expect(form.page.locator("pre")).to_contain_text('"rye"')
    assert videos(service, user) == []


def test_with_the_api_key_it_publishes_and_learns(form, service, user, clip):
    form.page.goto(service.url)
    form.page.get_by_label("Upload as").fill(user)
    form.page.get_by_label("API key").fill("wrong")
    form.button("Sign in").click()
    expect(form.page.get_by_role("alert")).to_contain_text("not the API key")
    form.page.get_by_label("API key").fill(API_KEY)
    form.button("Sign in").click()
    form.reaches("ready")
    form.choose(clip)
    form.entry.fill("night baking")
    form.button("Publish").click()
    form.button("Upload another").click()
    expect(form.button("Add night baking")).to_be_visible()
    assert form.values() == []
    (stored,) = videos(service, user)
    assert (stored["visibility"], stored["media"]) == ("private", "ready")


def test_link_that_no_longer_works_asks_for_the_key(page, service):
    page.goto(f"{service.url}/#user=someone&token=stale")
    expect(page.get_by_text("The link has expired")).to_be_visible()


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"])
def test_it_is_accessible_and_fits_the_screen(new_page, service, user, options):
    publish(service.client, user, user, ["bread", "rye", "spelt", "unbroken" * 20], "private")
    page = new_page(**options)
    page.goto(link(service, user))
    for name in ("Add bread", "Dismiss spelt", "Why rye?"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("combobox").fill("unb")
    expect(page.get_by_role("option")).to_be_visible()
    assert accessibility_faults(page) == []
    assert not overflows(page)


def test_api_reference_needs_no_other_host(page, service):
    page.goto(f"{service.url}/docs")
    page.get_by_text("/healthz", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')


def test_api_reference_stays_under_a_path_prefix(page, service):
    def proxy(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tagging/", "/")))

    asked = []
    page.route(f"{service.url}/**", proxy)
    page.goto(f"{service.url}/tagging/docs")
    page.get_by_text("/healthz", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
    assert asked[-1] == f"{service.url}/tagging/healthz"
    assert all(url.startswith(f"{service.url}/tagging/") for url in asked)
