"""What the widget sends of a file."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.calls import publish, suggest
from tests.clips import picture, scene, which_scene, write_clip, write_frames, write_sound

SCENES = range(1, 9)


def pictures(files):
    assert {field for field, _ in files} == {"frames"}
    return [cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB) for _, jpeg in files]


def scenes(files):
    return [which_scene(pixels, SCENES) for pixels in pictures(files)]


def keyframes_on_publishing(form, service, user):
    (suggestion_id,) = form.values("suggestion_id")
    reply = service.client.get(f"/suggestions/{suggestion_id}").raise_for_status().json()
    publish(service.client, reply["id"], user, [], "private", suggestion_id=suggestion_id)
    return len(service.client.get(f"/videos/{reply['id']}").json()["keyframes"])


def test_four_small_frames_are_spread_over_the_video(form, service, user, tmp_path):
    size = 1280, 720
    grain = cv2.resize(
        np.random.default_rng(0).integers(0, 48, (288, 512, 3), np.uint8), size
    )  # unlike slides
    filmed = (cv2.subtract(scene(1 + frame // 5, size=size), grain) for frame in range(20))
    form.open()
    form.choose(write_frames(tmp_path / "a.mp4", filmed, size=size, rate=5, keyframe_every=2))
    files = form.sent_files()
    assert scenes(files) == [1, 2, 3, 4]
    assert {pixels.shape for pixels in pictures(files)} == {(288, 512, 3)}
    assert sum(len(jpeg) for _, jpeg in files) < 300_000
    assert keyframes_on_publishing(form, service, user) == 4


def test_blank_and_repeated_frames_are_not_sent(form, tmp_path):
    form.open()
    form.choose(write_clip(tmp_path / "a.mp4", [None, 1, 1, None, 2, None], seconds_per_scene=0.2, rate=25))
    assert scenes(form.sent_files()) == [1, 2]


def test_slides_are_all_sent_large_enough_to_read(form, tmp_path):
    def slide(number):
        pixels = np.full((720, 1280, 3), 255, np.uint8)
        for line in range(number + 2):
            cv2.putText(pixels, "How a cell divides in two", (80, 70 + 70 * line), 0, 1.6, (0, 0, 0), 3)
        return pixels

    form.open()
    form.page.evaluate("() => { performance.now = () => 0; }")  # a slow machine gets as far as a quick one
    form.choose(write_frames(tmp_path / "a.mp4", map(slide, range(8)), rate=1, size=(1280, 720)))
    shapes = [pixels.shape for pixels in pictures(form.sent_files())]
    assert len(shapes) > 4
    assert set(shapes) == {(540, 960, 3)}


def test_browser_that_draws_only_black_sends_the_file(form, clip):
    form.open()
    form.page.evaluate("""() => {
      const { drawImage } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
        if (!(source instanceof HTMLVideoElement)) drawImage.call(this, source, ...place);
      };
    }""")
    form.choose(clip)
    assert form.sent_files() == [("video", clip.read_bytes())]


def test_recording_without_a_duration_is_sampled_to_its_end(form, tmp_path):
    live = {"container": "webm", "codec": "libvpx", "container_options": {"live": "1"}}
    form.open()
    form.choose(write_clip(tmp_path / "a.webm", [1, 2], seconds_per_scene=0.5, **live))
    assert set(scenes(form.sent_files())) == {1, 2}


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}])
def test_keyframe_times_are_read_from_an_mp4_index(form, service, tmp_path, options):
    form.open()
    form.choose(write_clip(tmp_path / "a.mp4", [1] * 3, keyframe_every=8, container_options=options))
    read = "async (widget, url) => (await import(url)).syncPoints(widget.file)"
    assert form.widget.evaluate(read, f"{service.url}/static/widget/sync-points.js") == [0, 0.8, 1.6, 2.4]


def test_file_that_the_browser_cannot_play_is_sent_whole_with_progress(form, tmp_path):
    video = write_clip(tmp_path / "a.avi", [1], container="avi", codec="mpeg4")
    form.open()
    network = form.page.context.new_cdp_session(form.page)
    network.send("Network.enable")
    slow = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": video.stat().st_size / 1.5}
    network.send("Network.emulateNetworkConditions", {"offline": False, **slow})
    form.page.set_input_files("[name=video]", video)
    assert 0 < form.page.get_by_role("progressbar").evaluate("bar => bar.value") < 1
    form.reaches("seen")
    assert form.sent_files() == [("video", video.read_bytes())]


def test_file_without_pictures_leaves_the_other_suggestions(form, service, user, tmp_path):
    publish(service.client, user, user, ["bread"], "private")
    (broken := tmp_path / "broken.mp4").write_text("no video")
    form.open()
    form.choose(write_sound(tmp_path / "talk.flac"), "unseen")
    assert form.sent_files() == []
    with form.page.expect_response(lambda reply: reply.status == 422) as refusal:
        form.choose(broken, "refused")
    expect(form.notice).to_have_text(f"This file could not be read. {refusal.value.json()['detail']}")
    form.title.fill("Pumpernickel")
    expect(form.button("Add Pumpernickel")).to_be_visible()
    expect(form.button("Add bread")).to_be_visible()


def test_new_file_loses_the_last_ones_tags_even_if_the_service_is_down(form, service, clip, tmp_path):
    form.open()
    form.choose(write_sound(tmp_path / "Pumpernickel.flac"), "unseen")
    expect(form.button("Add Pumpernickel")).to_be_visible()
    form.page.route(f"{service.url}/suggest**", lambda route: route.abort())
    form.choose(clip, "unavailable")
    assert form.suggested.count() == 0


def test_why_shows_the_keyframe(form, service, user, tmp_path):
    earlier = suggest(service.client, user, {"video": picture(5)})["id"]
    publish(service.client, user, user, ["doodles"], "private", suggestion_id=earlier)
    (still := tmp_path / "a.jpg").write_bytes(picture(5))
    form.open("limit=100 min-score=0")
    form.choose(still)
    reply = service.client.get(f"/suggestions/{form.values('suggestion_id')[0]}").json()
    tag = next(entry["tag"] for entry in reply["tags"] if entry["keyframe"] is not None)
    form.button(f"Why {tag}?").click()
    evidence = form.page.get_by_role("img", name=f"The frame behind {tag}")
    expect(evidence).to_have_attribute("height", "224")
    shown = cv2.imdecode(np.frombuffer(evidence.screenshot(), np.uint8), cv2.IMREAD_COLOR_RGB)
    assert which_scene(shown, SCENES) == 5


def test_suggestion_id_never_names_an_earlier_file(form, service, user, clip):
    form.open()
    form.choose(clip)
    with_frames = form.values("suggestion_id")
    held = form.hold("**/suggest")
    form.page.set_input_files("[name=video]", [])
    assert with_frames and form.values("suggestion_id") == []
    form.wait_for(lambda: held)
    held[0].continue_()
    form.wait_for(lambda: form.values("suggestion_id"))
    assert keyframes_on_publishing(form, service, user) == 0


def test_title_typed_while_the_frames_are_read_is_not_lost(form, service, user, clip):
    form.open()
    held = form.hold("**/suggest")
    form.choose(clip, "looking")
    form.wait_for(lambda: len(form.sent_files()) > 1)
    form.title.fill("Pumpernickel")
    expect(form.button("Add Pumpernickel")).to_be_visible()
    for route in held:
        route.continue_()
    form.reaches("seen")
    assert "Pumpernickel" in form.suggested.all_inner_texts()
    assert keyframes_on_publishing(form, service, user) >= 2


def test_frames_are_sent_again_if_the_suggestion_is_gone(form, service, user, clip):
    form.open()
    form.choose(clip)
    first = form.values("suggestion_id")
    service.client.delete(f"/users/{user.replace('/', '%2F')}").raise_for_status()
    form.title.fill("Pumpernickel")
    form.wait_for(lambda: form.values("suggestion_id") not in (first, []))
    form.reaches("seen")
    assert keyframes_on_publishing(form, service, user) >= 2


def test_first_frame_goes_ahead_when_seeking_is_slow(form, clip):
    form.open()
    form.page.evaluate("""() => {
      const { set } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "currentTime");
      let seeks = 0;
      Object.defineProperty(HTMLMediaElement.prototype, "currentTime", { set(seconds) {
        if (++seeks === 2) window.resume = () => set.call(this, seconds);
        else set.call(this, seconds);
      }});
    }""")
    with form.page.expect_request("**/suggest"):
        form.choose(clip, "looking")
    assert scenes(form.sent_files()) == [1]
    form.page.evaluate("resume()")
    form.reaches("seen")
    assert set(scenes(form.sent_files())) == {1, 2}


def test_provisional_reply_is_followed_up(form, clip):
    form.open()
    provisional = [{"tag": "provisional", "score": 0.5, "reasons": [], "keyframe": None}]
    form.page.route(
        "**/suggest",
        lambda route: route.fulfill(
            response=(real := route.fetch()), status=202, json=real.json() | {"tags": provisional}
        ),
    )
    polls = form.hold("**/suggestions/*")
    form.choose(clip, "looking")
    expect(form.button("Add provisional")).to_be_visible()
    (running,) = form.values("suggestion_id")
    form.wait_for(lambda: any(running in route.request.url for route in polls))
    form.page.unroute("**/suggestions/*")
    form.reaches("seen")
    assert form.button("Add provisional").count() == 0


def test_edit_page_uses_the_stored_videos_keyframes(form, service, user):
    seen = suggest(service.client, user, {"video": picture(5)})["id"]
    publish(service.client, user, user, [], "private", suggestion_id=seen)
    form.open(f"video-id={user}")
    assert service.client.get(f"/suggestions/{form.values('suggestion_id')[0]}/keyframes/0").is_success
