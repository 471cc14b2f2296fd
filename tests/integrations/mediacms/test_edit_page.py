"""The edit page, and the routes that it calls."""

from threading import Thread

import pytest
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.test import Client as Browser
from playwright.sync_api import expect

from tests.web.browsers import CHROMIUM, chromium


@pytest.fixture
def address(cms):
    with ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler) as site:
        site.set_app(get_wsgi_application())
        Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def session(browser, media):
    return browser.post(f"/reeltag/sessions/{media.uid.hex}")


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_click_adds_to_the_sites_own_field_and_counts_as_taken(cms, address):
    media, asked = cms.upload(), []
    cookie = cms.browser(cms.owner).cookies["sessionid"].value
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": address}])
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}/edit?m={media.friendly_token}")
        page.fill("#id_new_tags", "typed")
        page.get_by_role("button", name="Add Pumpernickel").click()
        expect(page.locator("#id_new_tags")).to_have_value("typed, Pumpernickel")
        page.get_by_role("button", name="Save").click()
        page.wait_for_url("**/saved")
    assert all(url.startswith(address) for url in asked)
    cms.work()
    assert set(cms.stored(media).tags) == {"typed", "Pumpernickel"}
    assert cms.reeltag.export_user(str(cms.owner.pk))["feedback"][0]["taken"] == ["pumpernickel"]


def test_page_loads_and_saves_while_reeltag_is_down(cms, outage):
    media, browser = cms.upload(), cms.browser(cms.owner)
    with outage:
        assert browser.get(f"/edit?m={media.friendly_token}").status_code == 200
        assert session(browser, media).status_code == 503
        assert browser.get("/reeltag/service/static/reeltag.js").status_code == 503
        assert browser.post(f"/edit?m={media.friendly_token}", {"new_tags": "rye"}).status_code == 302
    cms.work()
    assert cms.stored(media).tags == ["rye"]


def test_only_the_edit_page_gets_the_script(cms):
    assert b"reeltag" not in cms.browser(cms.owner).get("/saved").content


def test_suggestion_of_another_user_does_not_hold_up_the_edit(cms):
    media, foreign = cms.upload(), cms.reeltag.suggest("someone else").id
    form = {"new_tags": "rye", "suggestion_id": foreign}
    cms.browser(cms.owner).post(f"/edit?m={media.friendly_token}", form)
    cms.work()
    assert cms.stored(media).tags == ["rye"]


def test_only_the_owner_and_editors_get_the_owners_suggestions(cms):
    media, users = cms.upload(), cms.models.User.objects
    editor, contributor, stranger = users.create(is_superuser=True), users.create(), users.create()
    media.contributors.add(contributor)

    def subject(user):
        reply = session(cms.browser(user), media).json()
        return reply["user"], reply["video"]

    assert subject(cms.owner) == subject(editor) == (str(cms.owner.pk), media.uid.hex)
    assert subject(contributor) == (str(contributor.pk), None)
    assert session(cms.browser(stranger), media).status_code == session(Browser(), media).status_code == 403


def test_relay_opens_only_the_widgets_routes_and_adds_no_key(cms):
    media, browser = cms.upload(), cms.browser(cms.owner)
    token = {"Authorization": f"Bearer {session(browser, media).json()['token']}"}
    assert browser.post("/reeltag/service/suggest", {"title": "Rye"}, headers=token).status_code == 200
    assert browser.post("/reeltag/service/suggest", {"user_id": "1"}).status_code == 401
    assert Browser().post("/reeltag/service/suggest", {"title": "Rye"}, headers=token).status_code == 403
    for closed in "videos", "admin", "metrics", "static/../admin.js", f"users/{cms.owner.pk}/profile":
        assert browser.get(f"/reeltag/service/{closed}", headers=token).status_code == 404

    dismissal = f"/reeltag/service/users/{cms.owner.pk}/dismissed/a%2Fb"
    editor = cms.browser(cms.models.User.objects.create(is_superuser=True))
    assert editor.put(dismissal, headers=token).status_code == 403
    assert browser.put(dismissal, headers=token).status_code == 204
    assert cms.reeltag.export_user(str(cms.owner.pk))["dismissed"] == ["a/b"]
    listing = dismissal.removesuffix("/a%2Fb")
    assert browser.get(listing, headers=token).json() == {"tags": ["a/b"]}
    assert editor.get(listing, headers=token).status_code == 403
