"""How long an uploader waits for visual tags after choosing a file, and what the browser sends.

Times are taken in the demo page. Bytes are the headers and bodies of every request made after the choice.
"""

from argparse import Namespace
from statistics import median

from benchmarks.speed.timing import row
from benchmarks.speed.uploads import unseen
from tests.servers import Server
from tests.web.browsers import chromium

MOST_BYTES = 300_000
# Chromium does not report the size of a body that holds a Blob, so the page measures each one.
WATCH = """() => {
  const [widget, send] = [document.querySelector("reeltag-input"), XMLHttpRequest.prototype.send];
  window.run = { bodies: [] };
  const mark = (name) => (run[name] ??= performance.now());
  document.addEventListener("change", () => mark("chosen"), { capture: true });
  XMLHttpRequest.prototype.send = function (body) {
    run.bodies.push(body);
    if (body?.has?.("frames") || body?.has?.("video")) {
      run.sent = performance.now();
    }
    send.call(this, body);
  };
  new MutationObserver(() => widget.getAttribute("state") === "seen" && mark("seen"))
    .observe(widget, { attributes: true });
}"""
RESULT = """async () => ({
  ...run,
  bodies: await Promise.all(run.bodies.map(async (body) => (await new Response(body).blob()).size)),
})"""


def measure(browser, server, video):
    token = server.client.post("/tokens", json={"user_id": "benchmark"}).json()["token"]
    with browser.new_page() as page:
        page.goto(f"{server.url}/#user=benchmark&token={token}")
        page.wait_for_selector("reeltag-input[state=ready]")
        page.wait_for_load_state("networkidle")
        page.evaluate(WATCH)
        finished = []
        page.on("requestfinished", lambda request: finished.append(request))
        page.set_input_files("#video", video)
        page.wait_for_selector("reeltag-input[state=seen]", timeout=600_000)
        run = page.evaluate(RESULT)
        headers = sum(one.sizes()["requestHeadersSize"] for one in finished if one.url.startswith("http"))
    seconds = {name: (run[name] - run["chosen"]) / 1000 for name in ("sent", "seen")}
    return seconds | {"bytes": headers + sum(run["bodies"])}


def in_browser(options: Namespace) -> None:
    with Server(options.scratch / "widget") as server, chromium() as browser:
        runs = [measure(browser, server, video) for video in unseen(options, 7)]
    for name, label in (("sent", "has its frames"), ("seen", "shows the tags for them")):
        row(f"the widget {label}", f"{median(run[name] for run in runs):.2f} s")
    sent = max(run["bytes"] for run in runs)
    row("the widget sends at most", f"{sent / 1000:.0f} kB")
    assert sent < MOST_BYTES
