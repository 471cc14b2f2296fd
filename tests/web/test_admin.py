"""The admin page."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from app.api.admin import LanguageModelUsage
from app.api.categories import CategoryList, CategoryVideos
from tests.calls import names, publish, suggest
from tests.clips import picture
from tests.servers import ADMIN, ADMIN_KEY, API_KEY, Server, Worker
from tests.web.forms import MARKUP, PHONE, accessibility_faults, overflows


def sign_in(page, service, key=ADMIN_KEY):
    page.goto(f"{service.url}/admin")
    page.get_by_label("Admin key").fill(key)
    page.get_by_role("button", name="Sign in").click()


def section(page, name):
    return page.get_by_role("region", name=name)


def answer(reply, route, _request=None):
    route.fulfill(json=reply.model_dump())


def fill(service):
    """Enough to train on. Each of six uploaders has tags of their own."""
    for number in range(72):
        uploader, topic = f"uploader {number % 6}", f"topic{number % 5}"
        tags, published_at = [f"series {number % 6}", topic], 1_600_000_000 + 3600 * number
        publish(
            service.client, f"old {number}", uploader, tags, "private", title=topic, published_at=published_at
        )


@pytest.fixture(scope="module")
def uploads(service):
    fill(service)


def refresh(page):
    """As when the operator comes back to the tab."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_only_the_admin_key_opens_it_until_signing_out(page, service):
    sign_in(page, service, API_KEY)
    expect(page.get_by_role("alert")).to_have_text("That is not the admin key.")
    assert page.get_by_role("region").count() == 0

    sign_in(page, service)
    expect(section(page, "Training")).to_be_visible()
    page.reload()
    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Admin key")).to_be_visible()


def test_open_page_follows_a_new_site_through_a_change_of_key_and_an_outage(page, tmp_path):
    (key_file := tmp_path / "admin.key").write_text(ADMIN_KEY)
    with Server(tmp_path, admin_key="", encoder="visual-words") as new:
        sign_in(page, new)
        site = section(page, "Your site")
        expect(site.get_by_role("link", name="Try an upload")).to_be_visible()
        expect(section(page, "Models in use")).to_contain_text("visual-words")
        assert site.get_by_role("definition").count() == section(page, "Quality").count() == 0

        publish(new.client, "v", "u", ["rye"])
        refresh(page)
        expect(site).to_contain_text("It learns from 1 video")
        expect(site.get_by_role("link", name="Tag your older videos")).to_be_visible()

        quality = section(page, "Quality")
        new.client.put("/videos/v", json={"tags": []}).raise_for_status()
        quality.get_by_role("button", name="Measure now").click()
        expect(quality).to_contain_text(re.compile("The last attempt, on .*, failed: The site has no tagged"))
        assert not any(page.get_by_role("alert").all_inner_texts())

        (blocked := page.get_by_role("textbox", name="Blocked tags")).fill("unsaved")
        key_file.write_text("another-key-for-tests")
        section(page, "Blocked tags").get_by_role("button", name="Save").click()
        expect(page.get_by_role("alert").filter(has_text="The admin key has changed")).to_be_visible()
        page.get_by_label("Admin key").fill("another-key-for-tests")
        page.keyboard.press("Enter")
        expect(blocked).to_have_value("unsaved")
    refresh(page)
    expect(page.locator("#outage")).to_contain_text("reeltag does not answer")


def test_language_model_card_shows_calls_failures_and_taken_tags(page, service):
    sign_in(page, service)
    expect(card := section(page, "Language model")).to_contain_text("set REELTAG_LLM_URL")
    counts = {"calls": 7, "failures": 2, "videos": 3, "named": 20, "taken": 5}
    usage = LanguageModelUsage(enabled=True, model="", outcomes={"answered": 5, "timed-out": 2}, **counts)
    page.route("**/admin/language-model", partial(answer, usage))
    refresh(page)
    expect(card).to_contain_text("25% of its tags were taken: 5 of 20, on 3 videos.")
    expect(card).to_contain_text("7 calls so far, with 2 failures.")
    expect(card.get_by_role("row").last).to_have_text("Failed: too slow2")


def test_acceptance_and_a_profile_are_shown_as_text(page, service, user):
    publish(service.client, f"{user} 1", user, [MARKUP], "private")
    offered = suggest(service.client, user)["id"]
    publish(service.client, f"{user} 2", user, [MARKUP], "private", suggestion_id=offered)
    overview = service.client.get("/admin/overview", headers=ADMIN).json()
    sign_in(page, service)
    expect(page.get_by_role("definition").first).to_have_text(str(overview["size"]["videos"]))
    taken = sum(day["taken"] for day in overview["acceptance"])
    expect(section(page, "Tags taken")).to_contain_text(f": {taken} of")

    profile, search = section(page, "Uploaders"), page.get_by_role("searchbox")
    search.fill(user[4:20].upper())
    profile.get_by_role("button", name=user).click()
    expect(profile).to_contain_text(f"{user}2 videos")
    expect(profile.get_by_role("listitem").first).to_have_text(f"{MARKUP}2")
    assert profile.locator("img").count() == 0
    expect(profile.locator(".drivers li").first).to_contain_text("Tags used before")
    expect(profile).not_to_contain_text("look")

    search.fill("nobody at all")
    search.press("Enter")
    expect(profile).to_contain_text("knows no uploader with the id “nobody at all”")


def test_training_runs_once_and_its_rollback_holds(page, service, uploads):
    def state():
        kept = service.client.get("/admin/models", headers=ADMIN).json()
        return [model["active"] for model in kept["models"]], kept["held"]

    sign_in(page, service)
    training = section(page, "Training")
    training.get_by_role("button", name="Train now").dblclick()
    expect(training.get_by_role("progressbar")).to_be_visible()
    page.reload()  # the job is found again
    expect(training).to_contain_text("Version 1 ranks the tags")
    expect(training).to_contain_text("made version 1")
    training.get_by_role("button", name="Roll back").click()
    expect(training).to_contain_text("You rolled back")
    page.reload()
    expect(training).to_contain_text("The built-in model ranks the tags")
    assert state() == ([False, True], True)
    training.get_by_role("button", name="Resume automatic training").click()
    expect(training).not_to_contain_text("You rolled back")
    assert state() == ([False, True], False)


def test_evaluation_leads_with_one_sentence_and_the_full_page_is_accessible(new_page, service, uploads):
    sign_in(page := new_page(), service)
    quality = section(page, "Quality")
    quality.get_by_role("button", name="Measure now").click()
    expect(quality.locator(".answer")).to_be_visible()
    figures = service.client.get("/admin/overview", headers=ADMIN).json()["evaluation"]["result"]["figures"]
    ours, theirs = re.fullmatch(
        r"(\S+) of reeltag's first five tags were chosen, against (\S+) of the uploader's most used\.",
        quality.locator(".answer").inner_text(),
    ).groups()
    measured = [5 * figures[method]["all"]["P@5"] for method in ("ranker", "history")]
    assert [float(ours), float(theirs)] == pytest.approx(measured, abs=0.051)
    expect(quality.get_by_role("table")).to_be_hidden()

    quality.get_by_text("Compare with other methods").click()
    expect(quality.get_by_role("checkbox", name="reeltag")).to_be_checked()
    assert quality.get_by_role("checkbox", name="followed channels").count() == 0  # nobody follows any
    quality.get_by_role("checkbox", name="A personal mix").check()
    expect(quality.locator("polyline")).to_have_count(quality.get_by_role("checkbox", checked=True).count())
    assert accessibility_faults(page) == []

    sign_in(phone := new_page(color_scheme="dark", **PHONE), service)
    phone.get_by_text("Compare with other methods").click()
    assert accessibility_faults(phone) == []
    assert not overflows(phone)


def test_blocklist_takes_commas_and_keeps_what_a_colleague_saved(page, service, user):
    publish(service.client, user, user, ["big spoiler", "review"], "private")
    assert "big spoiler" in names(suggest(service.client, user))
    service.client.put("/admin/lists/blocklist", json={"tags": ["dropped"]}, headers=ADMIN)
    sign_in(page, service)
    card = section(page, "Blocked tags")
    text, save = card.get_by_role("textbox"), card.get_by_role("button", name="Save")
    expect(text).to_have_value("dropped")
    text.fill("fine\n" + "long" * 200)
    save.click()
    expect(card.get_by_role("alert")).to_contain_text("longlo…” is longer than 500 characters")

    text.fill("leak, Spoiler\n\n spoiler")
    service.client.patch("/admin/lists/blocklist", json={"add": ["theirs"]}, headers=ADMIN)
    refresh(page)
    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    save.click()
    expect(card).to_contain_text("Saved: 3 tags")
    expect(text).to_have_value("theirs\nleak\nSpoiler")
    assert "big spoiler" not in names(suggest(service.client, user))


def test_categories_are_browsed_with_their_videos_keyframes(page, service, user):
    """Discovery needs a large site, so its two replies are given here. The keyframe is the service's own."""
    seen = suggest(service.client, user, {"video": picture(3)})["id"]
    publish(service.client, user, user, [], "private", suggestion_id=seen)
    video = {"id": user, "user_id": user, "title": MARKUP, "score": 0.9, "keyframes": [None]}
    found = [
        CategoryVideos(name="pets", tags=["cat", "dog"], disagreement=0.1, videos=[]),
        CategoryVideos(name="arts/crafts", tags=["origami"], disagreement=0.1, videos=[video]),
    ]
    replies = {"": CategoryList(categories=found), "/pets?*": found[0], "/arts%2Fcrafts?*": found[1]}
    for address, reply in replies.items():
        page.route(f"**/categories{address}", partial(answer, reply))
    sign_in(page, service)
    categories = section(page, "Categories")
    expect(categories.get_by_role("listitem")).to_have_text(["cat", "dog"])
    categories.get_by_role("button", name="arts/crafts").click()
    expect(categories.get_by_role("listitem")).to_have_text(["origami", f"{MARKUP}Score 0.90"])
    expect(categories.locator("canvas")).to_have_attribute("height", "224")


def test_it_trains_and_edits_on_postgresql_and_redis(page, postgres, redis, tmp_path):
    shared = {"database_url": postgres.new_database(), "redis_url": redis.url, "encoder": "visual-words"}
    with Server(tmp_path, **shared) as service:
        fill(service)
        sign_in(page, service)
        expect(section(page, "Your site")).to_contain_text("Start a worker")
        training = section(page, "Training")
        training.get_by_role("button", name="Train now").click()
        expect(training).to_contain_text("Waiting for a worker")
        with Worker(tmp_path, tmp_path / "worker.log", **shared):
            training.get_by_role("button", name="Roll back").click()
            expect(training).to_contain_text("You rolled back")
            expect(section(page, "Your site")).not_to_contain_text("Start a worker")
        page.get_by_role("searchbox").fill("ADER 3")
        page.keyboard.press("Enter")
        expect(section(page, "Uploaders")).to_contain_text("series 3")
        page.get_by_role("textbox", name="Blocked tags").fill("series; topic1")
        section(page, "Blocked tags").get_by_role("button", name="Save").click()
        expect(section(page, "Blocked tags")).to_contain_text("Saved: 2 tags")


def test_vocabulary_is_loaded_from_a_file_and_closed(page, service, request):
    stored = partial(service.client.request, url="/admin/vocabulary", headers=ADMIN)
    request.addfinalizer(lambda: stored("PUT", json={"terms": []}))
    sign_in(page, service)
    card = section(page, "Your vocabulary")
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"term;uri\nJazz;urn:x:1\nBlues;\n"}
    card.get_by_label("Replace them with a file").set_input_files(table)
    expect(card.get_by_role("textbox")).to_have_value("Jazz\nBlues")
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        card.get_by_label("Suggest no other tags").check()
    saved = stored("GET").json()
    assert (saved["closed"], saved["terms"][0]["uri"]) == (True, "urn:x:1")
