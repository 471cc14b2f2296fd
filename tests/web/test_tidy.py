"""The admin page's card for duplicate tags."""

from playwright.sync_api import expect

from tests.calls import publish
from tests.web.forms import MARKUP, PHONE, accessibility_faults, overflows
from tests.web.test_admin import section, sign_in


def test_operator_merges_duplicates_and_undoes_that(page, service, user):
    for number, tags in enumerate([["bike", "Wood working"], ["bike", "bikes"], ["bicycle", "woodworking"]]):
        publish(service.client, f"{user}{number}", user, tags, title="How to fix the wheel")
    sign_in(page, service)
    card = section(page, "Tidy tags")
    card.get_by_role("button", name="Find duplicates").click()
    group = card.get_by_role("listitem").filter(has_text="bicycle")
    group.get_by_role("checkbox", name="bikes").uncheck()
    group.get_by_role("combobox").select_option("bicycle")
    group.get_by_role("button", name="Merge").click()
    expect(card.get_by_role("status")).to_have_text("Merged into “bicycle”.")

    card.get_by_label("Tag to merge").fill(MARKUP)
    card.get_by_label("Preferred tag", exact=True).fill("bike")
    page.keyboard.press("Enter")
    card.get_by_text("2 merged tags").click()
    expect(card).to_contain_text(f"{MARKUP} → bike → bicycle")
    page.set_viewport_size(PHONE["viewport"])
    assert not overflows(page)
    assert not accessibility_faults(page)

    for tag in (MARKUP, "bike"):
        card.get_by_role("button", name=f"Undo the merge of {tag}").click()
        expect(card.get_by_role("status")).to_have_text(f"“{tag}” is a tag of its own again.")
    expect(card.locator("summary")).to_be_hidden()
    service.client.delete("/users/" + user.replace("/", "%2F")).raise_for_status()
