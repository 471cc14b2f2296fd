"""The demo page and the API reference."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.calls import publish, suggest
from tests.clips import picture
from tests.servers import API_KEY
from tests.web.forms import PHONE, accessibility_faults, overflows


def link(service, user):
    token = service.client.post("/demo/tokens", json={"user_id": user}).json()["token"]
    return f"{service.url}/#user={quote(user)}&token={token}"


def videos(service, user):
    return service.client.get("/videos", params={"user_id": user}).json()["videos"]


def sign_in(form, user, key=API_KEY):
    form.page.get_by_label("Upload as").fill(user)
    form.page.get_by_label("API key").fill(key)
    form.button("Sign in").click()


def test_link_alone_leads_through_publishing_to_better_tags(form, service, user, clip):
    form.page.goto(link(service, user))
    form.reaches("ready")
    assert form.page.url == f"{service.url}/"
    form.page.reload()
    form.button("Publish").click()
    expect(form.page.get_by_text("Choose a video or type a title first")).to_be_visible()
    form.choose(clip)
    form.button("Publish").click()
    expect(form.page.get_by_text("Add at least one tag.")).to_be_visible()
    assert videos(service, user) == []

    form.entry.fill("night baking")
    form.button("Publish").dblclick()
    form.button("Upload another").click()
    expect(form.button("Add night baking")).to_be_visible()
    expect(form.page.get_by_role("heading", name="Published")).to_be_hidden()
    assert form.values() == []
    (stored,) = videos(service, user)
    assert (stored["visibility"], stored["media"]) == ("private", "ready")


def test_reload_keeps_the_user_who_signed_in_last_but_not_the_key(form, service, user):
    form.page.goto(link(service, "someone else"))
    form.button("Change").click()
    sign_in(form, user, "wrong")
    expect(form.page.get_by_text("not the API key")).to_be_visible()
    sign_in(form, user)
    expect(form.page.locator("#who")).to_have_text(user)
    form.page.reload()
    expect(form.page.locator("#who")).to_have_text(user)
    assert API_KEY not in form.page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_upload_with_an_expired_link_is_published_after_signing_in(form, service, user):
    form.page.goto(f"{service.url}/#user={quote(user)}&token=stale")
    expect(form.page.get_by_text("The link has expired")).to_be_visible()
    form.title.fill("Rye bread")
    form.entry.fill("rye")
    form.button("Publish").click()
    expect(form.page.get_by_text("Not published yet")).to_be_visible()
    sign_in(form, user)
    expect(form.button("Upload another")).to_be_visible()
    assert [(one["title"], one["tags"]) for one in videos(service, user)] == [("Rye bread", ["rye"])]


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"])
def test_it_is_accessible_and_fits_the_screen(new_page, service, user, options):
    publish(service.client, user, user, ["bread", "rye", "spelt", "unbroken" * 20], "private")
    page = new_page(**options)
    page.goto(link(service, user))
    page.get_by_role("button", name="Add spelt").press("Delete")
    page.get_by_text("Dismissed tags").click()
    for name in ("Add bread", "Why rye?"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("combobox").fill("unb")
    expect(page.get_by_role("option")).to_be_visible()
    assert accessibility_faults(page) == []
    assert not overflows(page)


def test_api_reference_suggests_with_its_own_values_and_shows_a_keyframe(page, service, user):
    def try_out(operation, **parameters):
        block = page.locator(f".opblock[id*={operation}]")
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Try it out").click()
        for name, value in parameters.items():
            block.get_by_placeholder(name, exact=True).fill(value)
        block.get_by_role("button", name="Execute").click()
        return block.locator(".live-responses-table")

    page.goto(f"{service.url}/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(API_KEY)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    with page.expect_response("**/suggest") as asked:
        try_out("suggest_suggest_post")
    assert asked.value.status == 200, asked.value.text()
    sent = service.client.get("/users/u1/export").json()["suggestions"][0]["request"]
    assert sent == {"user_id": "u1", "title": "Rye bread", "tags": ["sourdough"]}

    seen = suggest(service.client, user, {"video": picture(3)})["id"]
    reply = try_out("get_suggestion_keyframe", id=seen, position="0")
    expect(reply.locator("img")).to_have_js_property("naturalHeight", 224)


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
