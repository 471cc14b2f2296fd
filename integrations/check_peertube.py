"""Checks the plugin on a real PeerTube, in Chromium. From the top of the clone:

    python -m integrations.check_peertube --password ROOT_PASSWORD -- COMMAND THAT STARTS PEERTUBE

The PeerTube must be a disposable one on this machine, with its web client and without the plugin.
With no command, it must be running already. reeltag is started on a temporary folder.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice, product
from pathlib import Path
from typing import Any
from uuid import uuid4

import cv2
import httpx
from playwright.sync_api import Page, expect
from skimage.data import coffee

from tests.clips import SIZE, write_clip, write_frames
from tests.servers import ADMIN, ADMIN_KEY, API_KEY, Server, eventually
from tests.web.browsers import chromium

PLUGIN = Path(__file__).parent.resolve() / "peertube-plugin-reeltag"
PUBLIC, PRIVATE = 1, 3
PATIENCE_SECONDS = 600
SUBJECTS = ["guitar", "chess", "pottery", "kayaking", "astronomy"]
SUBJECTS += ["knitting", "gardening", "yoga", "woodworking", "origami"]
TITLES = ["{} for beginners", "My first {} lesson", "Ten {} mistakes", "A year of {}", "Advanced {}"]
CAPTIONS = "WEBVTT\n\n00:00.000 --> 00:01.000\nToday we tune the strings.\n"


def until(check: Callable[[], Any]) -> Any:
    return eventually(check, PATIENCE_SECONDS, pause=1)


def passed(step: str) -> None:
    print(f"ok  {step}", flush=True)


class Account:
    """One user of PeerTube's API."""

    def __init__(self, url: str, name: str, password: str) -> None:
        self.url, self.name, self.password = url, name, password
        self.client = httpx.Client(base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS)
        grant = {"grant_type": "password", "username": name, "password": password}
        token = self.call("POST", "/users/token", data=self.call("GET", "/oauth-clients/local") | grant)
        self.client.headers["Authorization"] = f"Bearer {token['access_token']}"
        self.me = self.call("GET", "/users/me")

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        while (reply := self.client.request(method, path, **options)).status_code == 429:
            time.sleep(2)
        return reply

    def call(self, method: str, path: str, **options: Any) -> Any:
        reply = self.send(method, path, **options)
        assert reply.is_success, f"{method} {path}: {reply.text}"
        return reply.json() if reply.content else None

    def new_user(self) -> "Account":
        name, password = f"user{uuid4().hex[:8]}", uuid4().hex
        fields = {"username": name, "password": password, "email": f"{name}@example.com", "role": 2}
        self.call("POST", "/users", json=fields | {"videoQuota": -1, "videoQuotaDaily": -1})
        user = Account(self.url, name, password)
        user.call("PUT", "/users/me", json={"noAccountSetupWarningModal": True})
        return user

    def upload(self, title: str, clip: Path) -> str:
        fields = {"name": title, "privacy": PUBLIC, "channelId": self.me["videoChannels"][0]["id"]}
        files = {"videofile": (clip.name, clip.read_bytes(), "video/mp4")}
        return str(self.call("POST", "/videos/upload", data=fields, files=files)["video"]["uuid"])

    def video(self, uuid: str) -> Any:
        return self.call("GET", f"/videos/{uuid}")


def stored(reeltag: Server, uuid: str, **facts: object) -> Any:
    """reeltag's record of a video, once it states these facts."""

    def stating() -> Any:
        reply = reeltag.client.get(f"/videos/{uuid}")
        return reply.is_success and facts.items() <= reply.json().items() and reply.json()

    return until(stating)


def erased(reeltag: Server, uuid: str) -> None:
    until(lambda: reeltag.client.get(f"/videos/{uuid}").status_code == 404)


@contextmanager
def stopped(reeltag: Server, stop: bool) -> Iterator[None]:
    if stop:
        reeltag.kill()
    yield
    if stop:
        reeltag.start()


def sign_in(page: Page, user: Account) -> None:
    page.goto(f"{user.url}/login")
    page.fill("#username", user.name)
    page.fill("input#password", user.password)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login" not in url)


def take_two(page: Page) -> list[str]:
    taken = []
    for _ in range(2):
        taken.append(tag := page.locator("[part=suggestion] bdi").first.inner_text())
        page.get_by_role("button", name=f"Add {tag}", exact=True).click()
        expect(page.locator("my-select-tags:visible")).to_contain_text(tag)
    return taken


def save(page: Page, privacy: str, button: str) -> None:
    page.locator("[formcontrolname=privacy]:visible").click()
    page.get_by_role("option").filter(has_text=re.compile(rf"^\s*{privacy}")).click()
    page.locator(".submit-container:visible").get_by_text(button, exact=True).click()
    page.wait_for_url("**/w/*")


def life_of_a_video(
    page: Page, user: Account, reeltag: Server, clip: Path, *, outage: bool, screenshot: Path | None = None
) -> None:
    page.goto(f"{user.url}/videos/upload")
    page.set_input_files("input#videofile", clip)
    widget = page.locator("reeltag-input")
    expect(widget).to_have_attribute("video-id", re.compile("."))
    uuid = str(widget.get_attribute("video-id"))
    assert user.call("GET", "/users/me/videos?sort=-createdAt")["data"][0]["uuid"] == uuid
    assert stored(reeltag, uuid, user_id=user.name, media="ready")["keyframes"]
    passed("the upload reached reeltag, with its file")

    page.locator("#name:visible").fill(title := "Making espresso at home")
    page.locator("textarea#description:visible").fill("How I grind the beans, tamp them and pull a shot.")
    expect(page.locator("[part=suggestions]")).to_contain_text(re.compile("espresso", re.IGNORECASE))
    tags = take_two(page)
    if screenshot:
        page.mouse.move(0, 0)
        page.wait_for_timeout(5_000)
        top = page.locator(".col-video-edit:visible").first.bounding_box()
        assert top
        area = {"x": top["x"] - 12, "y": top["y"] - 12, "width": top["width"] + 24, "height": 228}
        page.screenshot(path=screenshot, clip=area)
    with stopped(reeltag, outage):
        save(page, "Public", "Publish")
        published = user.video(uuid)
        assert (sorted(published["tags"]), published["privacy"]["id"]) == (sorted(tags), PUBLIC)
    assert sorted(stored(reeltag, uuid, title=title, visibility="public")["tags"]) == sorted(tags)
    until(lambda: reeltag.client.get(f"/users/{user.name}/profile").json()["acceptance_rate"])
    passed(f"published with the suggestions {tags}")

    page.goto(f"{user.url}/videos/update/{uuid}")
    expect(widget).to_have_attribute("video-id", uuid)
    expect(page.locator("[part=suggestion]").first).to_be_visible()
    assert not set(tags) & set(page.locator("[part=suggestion] bdi").all_inner_texts())
    save(page, "Private", "Update")
    assert user.video(uuid)["privacy"]["id"] == PRIVATE
    stored(reeltag, uuid, visibility="private")
    passed("hidden from the edit page, which suggests too")

    with stopped(reeltag, outage):
        page.locator("my-action-buttons my-video-actions-dropdown button").first.click()
        page.locator(".dropdown-menu.show").get_by_text("Delete", exact=True).click()
        page.locator(".modal-footer input[type=submit]").click()
        until(lambda: user.send("GET", f"/videos/{uuid}").status_code == 404)
    erased(reeltag, uuid)
    passed("deleted" + (", with reeltag stopped while it was published and deleted" if outage else ""))


def review(page: Page, owner: Account, reeltag: Server, uuids: list[str]) -> None:
    assert not any(owner.video(uuid)["tags"] for uuid in uuids)
    page.goto(f"{reeltag.url}/admin/review")
    page.fill("#key", ADMIN_KEY)
    page.keyboard.press("Enter")
    page.click("#scan")

    def counts() -> Any:
        return reeltag.client.get("/admin/catalogue", headers=ADMIN).json()

    until(lambda: counts()["waiting"] >= len(uuids))
    for _ in range(min(3, len(uuids) - 1)):
        expect(page.locator("#tags input").first).to_be_visible()
        shown = str(page.get_attribute("#video", "data-id"))
        if not page.locator("#tags input").first.is_checked():
            page.keyboard.press("1")
        page.keyboard.press("Enter")
        expect(page.locator("#video")).not_to_have_attribute("data-id", shown)
    page.fill("#threshold", "5")
    page.click("#accept-all")
    page.click("#confirm")
    until(lambda: counts()["accepted"] >= len(uuids) and not counts()["undelivered"])
    for uuid in uuids:
        video = owner.video(uuid)
        assert video["tags"], f"{video['name']} has no tags"
        assert sorted(video["tags"]) == sorted(stored(reeltag, uuid)["tags"])
        print(f"    {video['name']}: {', '.join(video['tags'])}")
    passed(f"{len(uuids)} untagged videos were tagged through the review page")


def moderation(root: Account, owner: Account, other: Account, reeltag: Server, uuid: str) -> None:
    suggest = f"{root.url}/plugins/reeltag/router/api/suggest"
    form = {"video_id": (None, uuid)}
    assert owner.send("POST", suggest, files=form).is_success
    assert other.send("POST", suggest, files=form).status_code == 404
    assert httpx.post(suggest, files=form).status_code == 401
    passed("only its owner gets suggestions from a video")

    root.call("POST", f"/videos/{uuid}/blacklist", json={})
    stored(reeltag, uuid, visibility="blocked")
    root.call("DELETE", f"/videos/{uuid}/blacklist")
    stored(reeltag, uuid, visibility="public")
    root.call("POST", "/server/blocklist/accounts", json={"accountName": owner.name})
    stored(reeltag, uuid, visibility="blocked")
    root.call("DELETE", f"/users/{owner.me['id']}")
    until(lambda: not reeltag.client.get("/videos", params={"user_id": owner.name}).json()["videos"])
    passed("a block, its end, a muted account and an erased user reached reeltag")


def check(root: Account, reeltag: Server, folder: Path, count: int, screenshot: Path | None) -> None:
    owner, uploader = root.new_user(), root.new_user()
    titles = [pattern.format(subject).capitalize() for pattern, subject in product(TITLES, SUBJECTS)]
    uuids = [
        owner.upload(title, write_clip(folder / "old.mp4", [seed], rate=5))
        for seed, title in enumerate(islice(titles, count))
    ]
    owner.call("PUT", f"/videos/{uuids[0]}/captions/en", files={"captionfile": ("en.vtt", CAPTIONS)})

    root.call("POST", "/plugins/install", json={"path": str(PLUGIN)})
    settings = {"url": reeltag.url, "api-key": API_KEY}
    root.call("PUT", f"/plugins/{PLUGIN.name}/settings", json={"settings": settings})
    assert API_KEY not in httpx.get(f"{root.url}/api/v1/plugins/{PLUGIN.name}/public-settings").text
    for uuid in uuids:
        stored(reeltag, uuid, user_id=owner.name, visibility="public", media="ready")
    assert "tune the strings" in reeltag.client.get(f"/users/{owner.name}/export").text
    passed(f"installed, and {len(uuids)} existing videos came in with their files and captions")

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    clip = write_frames(folder / "VID_0042.mp4", [cv2.resize(coffee(), SIZE)] * 20)
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 1100})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        sign_in(page, uploader)
        life_of_a_video(page, uploader, reeltag, clip, outage=False, screenshot=screenshot)
        life_of_a_video(page, uploader, reeltag, clip, outage=True)
        assert not [url for url in asked if url.startswith("http") and not url.startswith(f"{root.url}/")]
        passed("the browser spoke to PeerTube alone")
        review(page, owner, reeltag, uuids)
    moderation(root, owner, uploader, reeltag, uuids[0])


@contextmanager
def running(command: list[str], url: str, log: Path) -> Iterator[None]:
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output) if command else None

    def answers() -> bool:
        assert process is None or process.poll() is None, log.read_text()[-2000:]
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/api/v1/config").is_success
        return False

    try:
        until(answers)
        yield
    finally:
        if process:
            process.terminate()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--url", default="http://127.0.0.1:9000")
    parser.add_argument("--password", required=True, help="of PeerTube's user root")
    parser.add_argument("--videos", type=int, default=50, help="in the back catalogue, at most 50")
    parser.add_argument("--screenshot", type=Path, help="where to save a picture of the upload page")
    parser.add_argument("command", nargs="*")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (
            running(given.command, given.url, folder / "peertube.log"),
            Server(folder / "reeltag", platform="peertube") as reeltag,
        ):
            root = Account(given.url, "root", given.password)
            print(f"PeerTube {root.call('GET', '/config')['serverVersion']}")
            check(root, reeltag, folder, given.videos, given.screenshot)


if __name__ == "__main__":
    main()
