"""Dismissing a suggestion, and getting it back."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.calls import publish


@pytest.fixture(autouse=True)
def history(service, user):
    publish(service.client, user, user, ["bread", "rye", "starter"], "private")


@pytest.fixture
def dismissed(service, user):
    return lambda: service.client.get(f"/users/{quote(user, safe='')}/dismissed").json()["tags"]


def test_dismissal_can_be_undone_at_once_or_after_a_reload(form, dismissed):
    form.open()
    for tag in ("bread", "starter", "rye"):
        form.dismiss(tag)
    assert dismissed() == ["bread", "rye", "starter"]
    form.button("Undo").click()
    expect(form.button("Add rye")).to_be_focused()

    form.open()
    form.page.get_by_text("Dismissed tags (2)").click()
    form.button("Restore bread").click()
    expect(form.button("Add bread")).to_be_visible()
    assert dismissed() == ["starter"]


def test_change_that_the_service_did_not_get_is_not_called_done(form, dismissed):
    form.open()
    form.page.route("**/dismissed/*", lambda route: route.abort(), times=1)
    form.button("Dismiss rye").click()
    expect(form.outcome).to_contain_text("could not be saved")
    assert (form.button("Add rye").count(), form.button("Undo").count()) == (1, 0)

    form.dismiss("rye")
    form.page.route("**/dismissed/*", lambda route: route.abort(), times=1)
    form.button("Undo").click()
    expect(form.outcome).to_contain_text("could not be saved")
    assert (form.button("Add rye").count(), dismissed()) == (0, ["rye"])
    form.button("Undo").click()
    expect(form.button("Add rye")).to_be_visible()


def test_dismissed_tag_that_was_then_used_is_offered_again(form, service, user):
    form.open()
    form.dismiss("rye")
    publish(service.client, f"{user}2", user, ["rye"], "private")
    form.title.fill("Loaf")
    expect(form.button("Add rye")).to_be_visible()
    expect(form.page.get_by_text("Dismissed tags")).to_be_hidden()
