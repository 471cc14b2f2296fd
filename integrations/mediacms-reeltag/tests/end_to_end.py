"""Proves the integration on a real MediaCMS, in a browser. In a clone of reeltag, after `make test`:

    .venv/bin/python integrations/mediacms-reeltag/tests/end_to_end.py SOURCE PYTHON

SOURCE is the folder of MediaCMS, which is copied and left as it is. PYTHON is an interpreter that has its
requirements. Chromium, FFmpeg, PostgreSQL and Redis must be installed.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from platform_under_test import prepared
from playwright.sync_api import expect
from skimage.data import coffee

from tests.clips import write_clip, write_frames
from tests.servers import ADMIN, ADMIN_KEY, Server, eventually
from tests.web.browsers import chromium

PATIENCE_SECONDS = 300
USER, PASSWORD = "uploader", "password-for-this-run"
SUBJECTS = "sourdough bread, acoustic guitar, mountain biking, linear algebra, watercolour painting, chess openings, beekeeping, woodworking, yoga, astronomy"  # noqa: E501
FORMS = (
    "{} for beginners",
    "Ten mistakes in {}",
    "A weekend of {}",
    "Questions about {}",
    "My first year of {}",
)
_FILL = """
from pathlib import Path
from django.core.files import File
from files.models import Media
from users.models import User

User.objects.create_user({user!r}, "uploader@example.com", {password!r}, is_editor=True)  # who may publish
user = User.objects.create_user("archive", "archive@example.com")
for path in sorted(Path({clips!r}).iterdir()):
    with path.open("rb") as file:
        Media.objects.create(user=user, title=path.stem, media_file=File(file, "clip.mp4"))
"""


def soon(check):
    return eventually(check, PATIENCE_SECONDS, pause=1)


def done(step):
    print(f"ok: {step}", flush=True)


def fill_back_catalogue(cms, clips):
    clips.mkdir()
    for number, (subject, form) in enumerate(product(SUBJECTS.split(", "), FORMS)):
        title = form.format(subject)
        write_clip(clips / f"{title[0].upper()}{title[1:]}.mp4", [number], size=(160, 96), rate=5)
    cms.manage("shell", "--command", _FILL.format(user=USER, password=PASSWORD, clips=str(clips)))


class Story:
    def __init__(self, cms, reeltag, page, pictures):
        self.cms, self.reeltag, self.page, self.pictures = cms, reeltag, page, pictures

    def stored(self):
        return {video["id"]: video for video in self.reeltag.client.get("/videos").json()["videos"]}

    def agree(self, video_id, state, tags):
        """MediaCMS has this now, and reeltag soon."""
        media = self.cms.media()[video_id]
        assert (media["state"], media["tags"]) == (state, set(tags)), media

        def reeltag_has_it():
            video = self.stored().get(video_id)
            return video and (video["visibility"], set(video["tags"])) == (state, set(tags))

        soon(reeltag_has_it)

    def open(self, page_name, video_id):
        self.page.goto(f"{self.cms.url}/{page_name}?m={self.cms.media()[video_id]['token']}")

    def submit(self, label):
        self.page.get_by_role("button", name=label).click()
        self.page.wait_for_url("**/view?m=*", wait_until="commit")

    def picture(self, name, **options):
        if self.pictures:
            self.page.screenshot(path=self.pictures / name, **options)

    def sign_in(self):
        self.page.goto(f"{self.cms.url}/accounts/login/")
        self.page.fill("[name=login]", USER)
        self.page.fill("[name=password]", PASSWORD)
        with self.page.expect_navigation():
            self.page.locator("form.login button").click()

    def upload(self, clip):
        before = self.cms.media().keys()
        self.page.goto(f"{self.cms.url}/upload")
        self.page.locator("input[type=file]").first.set_input_files(clip)
        expect(self.page.locator(".view-uploaded-media-link")).to_be_visible()
        (video_id,) = self.cms.media().keys() - before
        return video_id

    def set_state(self, video_id, state):
        self.open("publish", video_id)
        self.page.check(f"[name=state][value={state}]")
        self.submit("Publish Media")

    def delete(self, video_id):
        self.open("view", video_id)
        self.page.locator("button.remove-media-icon").click()
        self.page.get_by_role("button", name="PROCEED").click()
        soon(lambda: video_id not in self.cms.media())

    def take_two_suggestions(self, video_id):
        self.open("edit", video_id)
        self.page.fill("#id_title", "How to make espresso at home")
        with self.page.expect_response(lambda reply: "crema" in (reply.request.post_data or "")):
            self.page.fill(
                "#id_description", "Grind the beans, tamp, and pull a shot of coffee with a good crema."
            )
        taken = []
        for _ in range(2):
            offer = self.page.locator("reeltag-input").get_by_role("button", name="Add ").first
            taken.append(offer.get_attribute("aria-label").removeprefix("Add "))
            self.page.get_by_role("button", name=f"Add {taken[-1]}", exact=True).click()
            expect(self.page.locator("#id_new_tags")).to_have_value(", ".join(taken))
        self.page.mouse.move(0, 0)
        self.page.locator("#id_title").focus()
        self.page.wait_for_timeout(2_000)
        self.picture("mediacms.png", clip={"x": 250, "y": 72, "width": 920, "height": 410})
        self.submit("Update Media")
        return taken

    def life_of_a_video(self, clip):
        video_id = self.upload(clip)
        self.agree(video_id, "private", [])
        soon(lambda: self.stored()[video_id]["keyframes"])
        done("uploaded, and reeltag has its keyframes")
        tags = self.take_two_suggestions(video_id)
        self.agree(video_id, "private", tags)
        user = self.stored()[video_id]["user_id"]
        soon(lambda: self.reeltag.client.get(f"/users/{user}/export").json()["feedback"])
        done(f"took {tags}, and reeltag knows that they were suggested")
        for state in "public", "private":
            self.set_state(video_id, state)
            self.agree(video_id, state, tags)
            done(f"made it {state}")
        self.delete(video_id)
        soon(lambda: video_id not in self.stored())
        done("deleted it")

    def with_reeltag_stopped_midway(self, clip):
        hidden, deleted = self.upload(clip), self.upload(clip)
        tags = self.take_two_suggestions(hidden)
        self.set_state(hidden, "public")
        self.agree(hidden, "public", tags)
        self.agree(deleted, "private", [])
        self.reeltag.process.terminate()
        self.reeltag.process.wait()
        self.set_state(hidden, "private")
        self.delete(deleted)
        new = self.upload(clip)
        self.open("edit", new)
        self.page.fill("#id_new_tags", "typed by hand")
        self.submit("Update Media")
        done("hid, deleted, uploaded and tagged while reeltag was stopped")
        self.reeltag.start()
        self.agree(hidden, "private", tags)
        self.agree(new, "private", ["typed by hand"])
        soon(lambda: deleted not in self.stored() and self.stored()[new]["keyframes"])
        done("reeltag caught up by itself")

    def accept_by_keyboard(self, typed=None):
        """The video on show gets its best tag, any others that are ticked, and the typed one."""
        page = self.page
        video_id = page.get_attribute("#video", "data-id")
        if not page.locator("#tags input").first.is_checked():
            page.keyboard.press("1")
        if typed:
            page.keyboard.type(f"t{typed}\n")
        tags = {box.input_value() for box in page.locator("#tags :checked").all()}
        page.keyboard.press("Enter")
        expect(page.locator(f"#video[data-id='{video_id}']")).to_be_hidden()
        return video_id, tags

    def review_back_catalogue(self):
        before = self.cms.media()
        assert len(before) == 50 and not any(media["tags"] for media in before.values())
        self.cms.manage("reeltag_sync")
        soon(lambda: sum(video["media"] == "ready" for video in self.stored().values()) == 50)
        page = self.page
        page.goto(f"{self.reeltag.url}/admin/review")
        page.fill("#key", ADMIN_KEY)
        page.keyboard.press("Enter")
        expect(page.locator("#empty")).to_be_visible()
        with page.expect_response("**/catalogue/scan"):
            page.click("#scan")
        soon(lambda: self.reeltag.client.get("/admin/catalogue", headers=ADMIN).json()["waiting"] == 50)
        expect(page.locator("#scan")).to_be_enabled()
        assert self.cms.media() == before, "nothing is applied unasked"
        expect(page.locator("#frames canvas:not([width])")).to_have_count(0)
        expect(page.locator("#above")).not_to_be_empty()
        self.picture("review.png", full_page=True)
        singly = dict(self.accept_by_keyboard(typed) for typed in ["typed in review", *[None] * 9])
        page.click("#accept-all")
        page.click("#confirm")
        expect(page.locator("#progress")).to_contain_text("Accepted")
        expect(page.locator("#above")).to_have_text("0 tags on 0 videos")
        done(f"reviewed ten videos by keyboard, then in bulk: {page.inner_text('#progress')}")
        while page.is_visible("#video"):
            singly.update([self.accept_by_keyboard()])
        soon(lambda: all(media["tags"] for media in self.cms.media().values()))
        soon(lambda: not self.reeltag.client.get("/catalogue/accepted").json()["videos"])
        for video_id, media in self.cms.media().items():
            if video_id in singly:  # MediaCMS keeps one spelling of a tag for the whole site
                assert set(map(str.lower, media["tags"])) == set(map(str.lower, singly[video_id]))
            self.agree(video_id, "private", media["tags"])
            print(f"  {self.stored()[video_id]['title']}: {', '.join(sorted(media['tags']))}")
        done("fifty existing videos were tagged on the review page, and MediaCMS has the tags")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("python", type=lambda path: Path(path).absolute())
    parser.add_argument("--screenshots", type=Path, help="a folder for the pictures of the guides")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="mediacms-reeltag-"))
    print(f"The logs are in {folder}.", flush=True)
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with prepared(options.source, options.python, folder / "mediacms") as cms:
        fill_back_catalogue(cms, folder / "clips")
        with Server(folder / "reeltag", folder / "reeltag.log", platform="mediacms") as reeltag:
            cms.install_integration(reeltag.url)
            with cms.serving(), chromium() as browser:
                page = browser.new_page(viewport={"width": 1180, "height": 800})
                page.set_default_timeout(PATIENCE_SECONDS * 1000)
                page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
                story, clip = Story(cms, reeltag, page, options.screenshots), folder / "clip.mp4"
                write_frames(clip, [coffee()] * 10, size=(600, 400))
                story.review_back_catalogue()
                story.sign_in()
                story.life_of_a_video(clip)
                story.with_reeltag_stopped_midway(clip)


if __name__ == "__main__":
    main()
