"""The plugin's browser script, on a form that behaves as PeerTube's does."""

import pytest
from playwright.sync_api import expect

from tests.web.browsers import CHROMIUM, chromium

FORM = """async ([user, type, values]) => {
  document.body.innerHTML = `<div hidden><my-select-tags></my-select-tags></div>
    <div id=form><my-select-tags style="display: block"></my-select-tags></div>`;
  const hooks = {};
  const { register } = await import("/client/video-edit.js");
  await register({
    registerHook: ({ target, handler }) => (hooks[target] = handler),
    registerVideoField() {},
    peertubeHelpers: {
      getBaseRouterRoute: () => "/router",
      getUser: () => ({ username: user }),
      getAuthHeader: () => ({ Authorization: `Bearer ${user}` }),
    },
  });
  window.values = values;
  window.updateForm = (patch) =>
    hooks["action:video-edit.form.updated"]({ type, formValues: Object.assign(values, patch) });
  hooks["action:video-edit.init"]({ type, updateForm });
}"""


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with chromium() as browser:
        expect.set_options(timeout=60_000)
        yield browser.new_page()


def offer(page, tag):
    return page.locator("#form").get_by_role("button", name=f"Add {tag}", exact=True)


def test_upload_form_finds_its_video_and_a_click_adds_to_peertubes_tags(host, user, file, page):
    host.add_video(user, ["rye", "starter"])
    page.goto(f"{host.url}/videos/upload")
    page.evaluate(FORM, [user, "upload", {"name": "clip", "tags": ["#mine"]}])
    page.evaluate("updateForm({name: 'Rye starter'})")
    host.stored(uuid := host.add_video(user, files=[file], name="clip"))
    expect(page.locator("reeltag-input")).to_have_attribute("video-id", uuid)
    expect(page.locator("reeltag-input")).to_have_attribute("state", "ready")

    offer(page, "rye").click()
    assert page.evaluate("values.tags") == ["#mine", "rye"]
    assert page.evaluate("values.pluginData['reeltag-suggestion']")
    for chosen, sent in [("pt-BR", "pt"), ("zxx", "")]:
        with page.expect_request(lambda asked, sent=sent: f'"language":"{sent}"' in (asked.post_data or "")):
            page.evaluate("(language) => updateForm({language})", chosen)
    page.evaluate("updateForm({tags: ['a', 'b', 'c', 'd', 'e']})")
    expect(page.locator("reeltag-input")).to_be_hidden()


def test_edit_form_gets_suggestions_once_reeltag_is_back_and_is_not_changed_unasked(host, user, file, page):
    host.add_video(user, ["rye"])
    host.stored(uuid := host.add_video(user, files=[file]), media="ready")
    page.route("**/router/static/*", lambda route: route.fulfill(status=503), times=1)
    page.goto(f"{host.url}/videos/manage/{uuid}")
    page.evaluate(FORM, [user, "update", values := {"name": "Rye", "tags": []}])
    expect(page.locator("reeltag-input")).to_have_attribute("video-id", uuid)
    expect(offer(page, "rye")).to_be_visible()
    assert page.evaluate("values") == values
