"""The widget in a Firefox that hides its canvas, as LibreWolf does."""

import os

import pytest

from tests.servers import eventually
from tests.web.firefox import FIREFOX, firefox
from tests.web.forms import RECORD_FILES, form_address


@pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="Firefox is not on PATH")
def test_browser_that_hides_its_canvas_sends_the_file(host, service, user, clip, tmp_path):
    with firefox(tmp_path / "profile", {"privacy.resistFingerprinting": True}) as browser:

        def reaches(state):
            eventually(lambda: browser.evaluate(f"!!document.querySelector('[state={state}]')"), pause=0.2)

        browser.command("Navigate", url=f"{host}/page?markup")
        browser.command("AddCookie", cookie={"name": "user", "value": user.encode().hex()})
        browser.command("Navigate", url=form_address(host, service.url, user))
        browser.evaluate(f"({RECORD_FILES})()")
        reaches("ready")
        browser.send_keys("[name=video]", str(clip))
        reaches("seen")
        sent = browser.evaluate("sentFiles.flat().map(([field, file]) => [field, file.size])")
        assert sent == [["video", clip.stat().st_size]]
