"""The review page, with the real worker's scan."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.calls import publish
from tests.clips import picture
from tests.servers import ADMIN_KEY, Server, eventually

TITLES = {"a/1": "<b>Pumpernickel</b> and focaccia", "b": "Harpsichord", "c": "Beekeeping", "d": "Kayaking"}


@pytest.fixture
def catalogue(tmp_path):
    with Server(tmp_path) as running:
        for video_id, title in TITLES.items():
            publish(running.client, video_id, "u", [], title=title)
        running.client.put("/videos/a%2F1/media", content=picture(1))
        eventually(lambda: running.client.get("/videos/a%2F1").json()["media"] == "ready")
        yield running


def test_videos_are_reviewed_by_keyboard_and_the_rest_in_bulk(page, catalogue):
    def accepted():
        return {
            video["id"]: video["tags"]
            for video in catalogue.client.get("/catalogue/accepted").json()["videos"]
        }

    page.goto(f"{catalogue.url}/admin/review")
    for key, shown in ("wrong", "That is not the admin key."), (ADMIN_KEY, "No video waits"):
        page.get_by_label("Admin key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()
    page.click("#scan")
    expect(page.locator("#progress")).to_have_text("Found 4 new videos.")
    expect(page.locator("#title")).to_have_text(TITLES["a/1"])
    expect(page.locator("#frames canvas")).to_have_attribute("height", "224")
    assert not Axe().run(page).violations_count

    page.fill("#threshold", "100")
    page.locator("#video").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No tag is ticked")
    second = page.locator("#tags input").nth(1).input_value()
    page.keyboard.type("121tspelt, 2 loaves\n\n")
    expect(page.locator("#title")).to_have_text("Harpsichord")
    assert accepted() == {"a/1": [second, "spelt", "2 loaves"]}
    page.keyboard.press("s")
    expect(page.locator("#title")).to_have_text("Beekeeping")

    page.fill("#threshold", "0")
    expect(page.locator("#above")).to_contain_text("on 2 videos")
    page.click("#accept-all")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_be_hidden()
    assert accepted().keys() == {"a/1"}
    page.click("#accept-all")
    page.click("#confirm")
    expect(page.locator("#empty")).to_be_visible()
    expect(page.locator("#counts")).to_contain_text("0 videos waiting, 3 accepted, 1 skipped")
    assert accepted().keys() == {"a/1", "c", "d"}

    with page.expect_download() as download:
        page.click("#download")
    assert "spelt, 2 loaves" in download.value.path().read_text()
