"""The widget under a tag field that the page keeps."""

import pytest
from playwright.sync_api import expect

from tests.calls import publish


@pytest.fixture(autouse=True)
def history(service, user):
    publish(service.client, user, user, ["bread", "rye", "starter", "salt, coarse"], "private")


def test_click_appends_to_the_pages_input_and_typing_there_takes_a_suggestion_away(form):
    field = "<input name=own value='#Mine, Bread, '>"
    form.open("suggestions-only tags-field=[name=own] min-score=0", fields=field)
    own = form.page.locator("[name=own]")
    expect(form.entry).to_have_count(0)
    expect(form.button("Add rye")).to_be_visible()
    assert not {"bread", "salt, coarse"} & set(form.suggested.all_inner_texts())

    form.button("Add rye").click()
    expect(own).to_have_value("#Mine, Bread, rye")
    expect(form.button("Add rye")).to_have_count(0)

    own.fill("starter")
    expect(form.button("Add starter")).to_have_count(0)
    expect(form.button("Add rye")).to_be_visible()
    assert form.values("suggestion_id")


def test_page_with_another_kind_of_field_sets_the_tags_and_hears_of_each_one_taken(form):
    form.open("suggestions-only")
    form.widget.evaluate("""(widget) => {
      widget.tags = ["bread"];
      widget.addEventListener("take", ({ detail }) => (window.taken = detail));
    }""")
    expect(form.button("Add bread")).to_have_count(0)

    form.button("Add rye").click()
    assert form.page.evaluate("taken") == "rye"
