"""The admin page."""

from functools import partial

import pytest
from playwright.sync_api import expect

from app.api.categories import CategoryList, CategoryVideos
from tests.calls import names, publish, suggest
from tests.clips import picture
from tests.servers import ADMIN, ADMIN_KEY, API_KEY
from tests.web.forms import MARKUP, PHONE, accessibility_faults, overflows


def sign_in(page, service, key=ADMIN_KEY):
    page.goto(f"{service.url}/admin")
    page.get_by_label("Admin key").fill(key)
    page.get_by_role("button", name="Sign in").click()


def section(page, name):
    return page.get_by_role("region", name=name)


def answer(reply, route, _request=None):
    route.fulfill(json=reply.model_dump())


@pytest.fixture(scope="module")
def uploads(service):
    """Enough to train on. Each of six uploaders has tags of their own."""
    for number in range(72):
        uploader, topic = f"uploader {number % 6}", f"topic{number % 5}"
        tags, published_at = [f"series {number % 6}", topic], 1_600_000_000 + 3600 * number
        publish(
            service.client, f"old {number}", uploader, tags, "private", title=topic, published_at=published_at
        )


def test_only_the_admin_key_opens_it_until_signing_out(page, service):
    sign_in(page, service, API_KEY)
    expect(page.get_by_role("alert")).to_have_text("That is not the admin key.")
    assert page.get_by_role("region").count() == 0

    sign_in(page, service)
    expect(section(page, "Models")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Sign out").click()
    page.reload()
    expect(page.get_by_label("Admin key")).to_be_visible()


def test_size_acceptance_and_a_profile_are_shown_as_text(page, service, user):
    publish(service.client, f"{user} 1", user, [MARKUP], "private")
    publish(
        service.client,
        f"{user} 2",
        user,
        [MARKUP],
        "private",
        suggestion_id=suggest(service.client, user)["id"],
    )
    overview = service.client.get("/admin/overview", headers=ADMIN).json()
    sign_in(page, service)
    expect(page.get_by_role("definition").first).to_have_text(str(overview["size"]["videos"]))
    expect(section(page, "Acceptance").locator("circle")).to_have_count(len(overview["acceptance"]))
    expect(section(page, "Acceptance")).to_contain_text(
        f": {sum(day['taken'] for day in overview['acceptance'])} of"
    )

    page.get_by_label("User id").fill(user)
    page.get_by_label("User id").press("Enter")
    profile = section(page, "Uploader")
    expect(profile).to_contain_text(f"{user}2 videos")
    expect(profile.get_by_role("listitem").first).to_have_text(f"{MARKUP}2")
    assert profile.locator("img").count() == 0
    weights = service.client.get("/users/nobody/profile").json()["weights"]
    assert profile.locator("rect").count() == len(weights)


def test_retraining_shows_progress_and_can_be_rolled_back(page, service, uploads):
    def serving():
        kept = service.client.get("/admin/models", headers=ADMIN).json()["models"]
        return next(model["version"] for model in kept if model["active"])

    sign_in(page, service)
    models = section(page, "Models")
    models.get_by_role("button", name="Retrain").click()
    expect(models.get_by_role("progressbar")).to_be_visible()
    page.reload()  # the job is found again
    expect(models).to_contain_text("It serves as version 1")
    assert serving() == 1
    models.get_by_role("button", name="Roll back to 0").click()
    expect(models.get_by_role("button", name="Switch to 1")).to_be_visible()
    assert serving() == 0


def test_evaluation_draws_curves_and_the_full_page_is_accessible(new_page, service, uploads):
    sign_in(page := new_page(), service)
    evaluation = section(page, "Evaluation")
    evaluation.get_by_role("button", name="Evaluate").click()
    expect(evaluation.locator("polyline")).to_have_count(5)
    evaluation.get_by_label("cooccurrence").check()
    expect(evaluation.locator("circle")).to_have_count(6 * 25)
    job = service.client.get("/admin/overview", headers=ADMIN).json()["evaluation"]
    precision = job["result"]["figures"]["ranker"]["all"]["P@1"]
    shown = evaluation.get_by_role("row").filter(has_text="ranker").get_by_role("cell").first.inner_text()
    assert float(shown) == pytest.approx(precision, abs=0.001)
    assert accessibility_faults(page) == []

    sign_in(phone := new_page(color_scheme="dark", **PHONE), service)
    expect(section(phone, "Evaluation").locator("polyline")).to_have_count(5)
    assert accessibility_faults(phone) == []
    assert not overflows(phone)


def test_blocklist_takes_effect_when_it_is_saved(page, service, user):
    publish(service.client, user, user, ["big spoiler", "review"], "private")
    assert "big spoiler" in names(suggest(service.client, user))
    sign_in(page, service)
    blocklist = section(page, "Blocklist")
    blocklist.get_by_role("textbox").fill("Spoiler\n\n spoiler\nleak")
    blocklist.get_by_role("button", name="Save").click()
    expect(blocklist).to_contain_text("Saved: 2 tags")
    assert "big spoiler" not in names(suggest(service.client, user))
    page.reload()
    expect(blocklist.get_by_role("textbox")).to_have_value("Spoiler\nleak")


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
