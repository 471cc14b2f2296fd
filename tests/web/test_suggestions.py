"""The widget's suggestions, on a page of another origin."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.calls import names, publish, suggest, token_for
from tests.web.forms import MARKUP, PHONE, Form


@pytest.fixture
def history(service, user):
    publish(service.client, user, user, ["bread", "rye", "starter"], "private")


def test_history_shows_at_once_and_nothing_is_applied_until_it_is_clicked(form, history):
    form.open()
    expect(form.button("Add rye")).to_be_visible()
    assert form.values() == []

    with form.page.expect_request("**/suggestions/*") as ranked_again:
        form.button("Add rye").dblclick()
    assert form.values() == ranked_again.value.post_data_json["tags"] == ["rye"]
    expect(form.button("Add rye")).to_have_count(0)


def test_late_reply_never_overwrites_a_newer_one(form):
    form.open("min-score=0")
    held = form.hold("**/suggestions/*")
    replies = []
    for title in ("kayak", "violin"):
        form.title.fill(title)
        form.wait_for(lambda: len(held) > len(replies))
        replies.append(held[-1].fetch())
    assert "kayak" in names(replies[0].json())

    held[1].fulfill(response=replies[1])
    expect(form.button("Add violin")).to_be_visible()
    held[0].fulfill(response=replies[0])
    form.page.wait_for_timeout(300)
    assert "kayak" not in form.suggested.all_inner_texts()


def test_everything_works_by_keyboard_and_is_announced(form, history):
    form.open()
    first, second, third = form.suggested.all_inner_texts()[:3]
    keyboard, spoken = form.page.keyboard, form.page.get_by_role("status")
    form.entry.press("Tab")
    keyboard.press("Enter")
    expect(spoken).to_have_text(f"Added {first}")
    expect(form.button(f"Add {second}")).to_be_focused()

    keyboard.press("ArrowRight")
    keyboard.press("Space")
    expect(form.page.get_by_role("note")).to_contain_text("you used it")
    expect(spoken).to_contain_text("you used it")
    keyboard.press("Delete")
    expect(form.button(f"Add {third}")).to_be_focused()
    expect(spoken).to_contain_text("will not be suggested again")
    keyboard.press("Tab")
    expect(form.button("Undo")).to_be_focused()

    form.entry.press("Shift+Tab")
    keyboard.press("Delete")
    expect(form.entry).to_be_focused()
    assert form.values() == []


def test_on_a_phone_whatever_opens_is_in_sight(new_page, host, service, user, history):
    def tap_at_the_bottom(target):
        target.evaluate("node => node.scrollIntoView({block: 'end'})")
        target.tap()

    form = Form(new_page(**PHONE), host, service.url, user)
    form.open(fields="<br>" * 60)
    assert form.button("Dismiss rye").count() == 0  # too near to "?" for a finger
    tap_at_the_bottom(form.button("Why rye?"))
    expect(form.page.get_by_role("note")).to_be_in_viewport(ratio=0.99)
    tap_at_the_bottom(form.button("Never suggest this"))
    expect(form.button("Undo")).to_be_in_viewport(ratio=0.99)
    tap_at_the_bottom(form.entry)
    form.page.keyboard.type("b")
    expect(form.page.get_by_role("listbox")).to_be_in_viewport(ratio=0.99)


def test_markup_in_a_tag_stays_text(form, service, user):
    publish(service.client, user, user, [MARKUP], "private")
    form.open()
    form.button(f"Why {MARKUP}?").click()
    expect(form.page.get_by_role("note")).to_contain_text(MARKUP)
    form.dismiss(MARKUP)
    form.page.get_by_text("Dismissed tags").click()
    form.button(f"Restore {MARKUP}").click()
    expect(form.outcome).to_contain_text(f"“{MARKUP}” can be suggested again.")
    form.entry.fill("<img")
    form.page.get_by_role("option").filter(has_text=MARKUP).click()
    expect(form.chosen).to_have_text([MARKUP])
    assert form.values() == [MARKUP]
    assert form.page.locator("img").count() == 0


@pytest.mark.parametrize(("attributes", "offered"), [("", 1), ("joined", 0)])
def test_tag_with_a_comma_is_offered_only_if_it_can_be_submitted(form, service, user, attributes, offered):
    publish(service.client, user, user, ["Bach, J. S.", "organ"], "private")
    form.open(attributes)
    expect(form.button("Add organ")).to_be_visible()
    assert form.button("Add Bach, J. S.").count() == offered


def test_token_that_is_no_longer_valid_is_renewed_through_the_host(form, history):
    form.open()
    with form.page.expect_request("**/reeltag-token"):
        form.widget.evaluate("widget => widget.setAttribute('token', 'stale')")
    form.title.fill("Pumpernickel")
    expect(form.button("Add Pumpernickel")).to_be_visible()


def test_token_opens_nothing_of_another_user(form, service, user, clip):
    other = f"other-{user[2:]}"
    publish(service.client, other, other, ["secret recipe"], "private")
    theirs = suggest(service.client, other, {"video": clip.read_bytes()})["id"]
    form.open()
    call = "([url, method, headers]) => fetch(url, {method, headers}).then(reply => reply.status)"
    headers = token_for(service.client, user)
    expected = {
        ("GET", f"/users/{quote(user, safe='')}/profile"): 200,
        ("GET", f"/suggestions/{theirs}"): 404,
        ("GET", f"/suggestions/{theirs}/keyframes/0"): 404,
        ("GET", f"/users/{other}/profile"): 403,
        ("GET", f"/tags?user_id={other}"): 403,
        ("GET", f"/users/{other}/dismissed"): 403,
        ("PUT", f"/users/{other}/dismissed/x"): 403,
        ("GET", f"/videos/{other}"): 403,
        ("POST", "/tokens"): 403,
        ("GET", "/admin/overview"): 403,
    }
    statuses = {
        (verb, to): form.page.evaluate(call, [service.url + to, verb, headers]) for verb, to in expected
    }
    assert statuses == expected

    form.widget.evaluate("(widget, other) => widget.setAttribute('user', other)", other)
    form.reaches("unavailable")
    assert form.suggested.count() == 0
