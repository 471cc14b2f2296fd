"""How long an uploader waits for visual tags after choosing a file, and what the browser sends.

    python -m benchmarks.widget VIDEO [--runs N]

Starts an empty site and opens its demo page in the Chromium on PATH. Times are taken in the page.
Bytes are the headers and bodies of every request made after the file is chosen.
Exits with 1 if a run sends 300 kB or more.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.servers import Server
from tests.web.browsers import chromium

MOST_BYTES = 300_000
# Chromium does not report the size of a body that holds a Blob, so the page measures each one.
WATCH = """() => {
  const [widget, send] = [document.querySelector("reeltag-input"), XMLHttpRequest.prototype.send];
  window.run = { bodies: [], frames: 0 };
  const mark = (name) => (run[name] ??= performance.now());
  document.addEventListener("change", () => mark("chosen"), { capture: true });
  XMLHttpRequest.prototype.send = function (body) {
    run.bodies.push(body);
    if (body?.has?.("frames") || body?.has?.("video")) {
      run.sent = performance.now();
      run.frames += body.getAll("frames").length;
      this.addEventListener("load", () => mark("first"));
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
        tags = page.locator("[part=suggestion]").all_inner_texts()
    seconds = {name: (run[name] - run["chosen"]) / 1000 for name in ("sent", "first", "seen")}
    return seconds | {"bytes": headers + sum(run["bodies"]), "frames": run["frames"], "tags": tags}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        runs = [measure(browser, server, options.video) for _ in range(options.runs)]

    print(f"{options.video.name}: {options.video.stat().st_size / 1e6:.1f} MB, {options.runs} runs")
    for name, label in (("sent", "frames taken"), ("first", "first visual tags"), ("seen", "final tags")):
        seconds = [run[name] for run in runs]
        print(f"{label:18} median {median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}")
    largest = max(runs, key=lambda run: run["bytes"])
    print(f"{'sent':18} at most {largest['bytes'] / 1000:.1f} kB, in which {largest['frames']} frames")
    print(f"{'tags':18} {', '.join(runs[-1]['tags'])}")
    sys.exit(largest["bytes"] >= MOST_BYTES)


if __name__ == "__main__":
    main()
