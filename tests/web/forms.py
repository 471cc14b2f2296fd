"""An upload form with the widget, as its user sees it."""

from urllib.parse import quote

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MARKUP = '<img src=x onerror="window.hacked=1">'
PHONE = {"viewport": {"width": 340, "height": 700}, "is_mobile": True, "has_touch": True}
RECORD_FILES = """() => {
  const send = XMLHttpRequest.prototype.send;
  window.sentFiles = [];
  XMLHttpRequest.prototype.send = function (body) {
    const files = body instanceof FormData ? [...body].filter(([, value]) => value instanceof Blob) : [];
    if (files.length) sentFiles.push(files);
    send.call(this, body);
  };
}"""
_LAST_FILES = """() => Promise.all((sentFiles.at(-1) ?? []).map(
  async ([field, file]) => [field, [...new Uint8Array(await file.arrayBuffer())]]))"""


def accessibility_faults(page):
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in Axe().run(page).response["violations"]]


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def form_address(host, service, user, attributes="", fields=""):
    markup = f"""<!doctype html><meta charset=utf-8><link rel=icon href=/page?markup>
        <meta name=viewport content=width=device-width><script src={service}/static/reeltag.js></script>
        <form><input type=file name=video><label>Title <input name=title></label>
        {fields}<label for=tags>Keywords</label>
        <reeltag-input id=tags name=tags user={user} token-url=/reeltag-token {attributes}>
        </reeltag-input><button type=reset>Reset</button></form>"""
    return f"{host}/page?markup={quote(markup)}"


class Form:
    def __init__(self, page, host="", service="", user=""):
        self.page, self._host, self._service, self._user = page, host, service, user
        self.widget = page.locator("reeltag-input")
        self.entry = page.get_by_role("combobox")
        self.title = page.get_by_label("Title")
        self.chosen = page.locator("[part=tag]")
        self.suggested = page.locator("[part=suggestion]")
        self.notice = page.locator(".notice:visible")
        self.outcome = page.locator(".outcome")

    def open(self, attributes="", state="ready", fields=""):
        self.page.goto(form_address(self._host, self._service, self._user, attributes, fields))
        self.page.evaluate(RECORD_FILES)
        self.reaches(state)

    def reaches(self, state):
        expect(self.widget).to_have_attribute("state", state)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def dismiss(self, tag):
        self.button(f"Dismiss {tag}").click()
        expect(self.outcome).to_contain_text(f"“{tag}” will not be suggested again.")

    def choose(self, path, state="seen"):
        self.page.set_input_files("[name=video]", path)
        self.reaches(state)

    def values(self, name="tags"):
        """What the form would submit."""
        return self.widget.evaluate("(widget, name) => new FormData(widget.form).getAll(name)", name)

    def sent_files(self):
        """The field and bytes of each file in the last request that had any."""
        return [(field, bytes(content)) for field, content in self.page.evaluate(_LAST_FILES)]

    def hold(self, pattern):
        """Keeps requests from going on. Gives the list that they collect in."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))
        return held

    def wait_for(self, condition):
        for _ in range(3_000):
            if condition():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("it never happened")
