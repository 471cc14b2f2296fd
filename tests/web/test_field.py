"""The widget as a tag field."""

from playwright.sync_api import expect

from app.language.tags import LONGEST_TAG, fold
from tests.calls import publish


def test_typed_tags_are_submitted_once_each_in_their_first_spelling(form):
    form.open()
    form.entry.press_sequentially("New  York,#c++\nnew york,ｃ++, ,हिन्दी\n")
    expect(form.chosen).to_have_text(["New York", "c++", "हिन्दी"])
    assert form.values() == ["New York", "c++", "हिन्दी"]


def test_text_that_was_not_entered_is_submitted_too(form):
    form.open("joined value=bread")
    form.entry.fill("rye flour")
    assert form.values() == ["bread,rye flour"]


def test_pasted_list_becomes_tags(form):
    form.open()
    form.page.context.grant_permissions(["clipboard-write"])
    form.page.evaluate("text => navigator.clipboard.writeText(text)", "one, two words\r\nc#\t猫、犬\n#a #b")
    form.entry.press("ControlOrMeta+v")
    expect(form.chosen).to_have_text(["one", "two words", "c#", "猫", "犬", "a", "b"])


def test_hashtags_and_semicolons_divide_what_is_typed_but_not_a_stored_value(form):
    form.open("value=Steins;Gate")
    form.entry.press_sequentially(
        "#travel #2024 #4k\n#sun#sea\n＃東京\u3000＃寿司\none; two\nSymphony #5,F#m,#c# #f#\n"
    )
    typed = [
        "travel",
        "2024",
        "4k",
        "sun",
        "sea",
        "東京",
        "寿司",
        "one",
        "two",
        "Symphony #5",
        "F#m",
        "c#",
        "f#",
    ]
    assert form.values() == ["Steins;Gate", *typed]


def test_spellings_match_as_they_do_in_the_service(form, service):
    form.open("value=Straße")
    form.entry.press_sequentially("STRASSE,")
    expect(form.notice.first).to_have_text("“Straße” is already there.")
    assert form.values() == ["Straße"]

    letters = [letter for letter in map(chr, range(0x2000)) if letter.lower() != letter.upper()]
    spellings = [*letters, "ss", "ΟΔΟΣ", "οδοσ", "İzmir", "izmir", "ızmır", "＃ａ"]
    folded = form.page.evaluate(
        "async ([url, tags]) => tags.map((await import(url)).fold)",
        [f"{service.url}/static/widget/tags.js", spellings],
    )
    theirs = list(map(fold, spellings))
    assert [folded.index(tag) for tag in folded] == [theirs.index(tag) for tag in theirs]


def test_tag_that_the_service_would_refuse_stays_in_the_entry_and_stops_the_form(form):
    form.open()
    form.entry.fill(f"rye,{'🍞' * (LONGEST_TAG + 1)},")
    expect(form.chosen).to_have_text(["rye"])
    expect(form.notice.first).to_have_text(f"A tag can have at most {LONGEST_TAG} characters.")
    assert not form.widget.evaluate("widget => widget.form.checkValidity()")
    form.entry.press("Backspace")
    form.entry.press("Enter")
    expect(form.chosen).to_have_count(2)
    assert form.widget.evaluate("widget => widget.form.checkValidity()")


def test_late_completions_keep_the_tag_that_the_arrow_keys_picked(form):
    form.open()
    held = form.hold("**/tags?*")
    options = form.page.get_by_role("option")
    form.entry.fill("m")
    form.wait_for(lambda: held)
    held.pop().fulfill(json={"tags": [{"tag": "music"}, {"tag": "mountains"}]})
    expect(options).to_have_count(2)
    form.entry.fill("mou")
    form.entry.press("ArrowDown")
    form.wait_for(lambda: held)
    held.pop().fulfill(json={"tags": [{"tag": "mouse"}, {"tag": "mountains"}]})
    expect(options).to_have_text(["mouse", "mountains"])
    form.entry.press("Enter")
    assert form.values() == ["mountains"]


def test_enter_that_ends_a_composition_adds_no_tag(form):
    form.open()
    form.entry.focus()
    keyboard = form.page.context.new_cdp_session(form.page)
    keyboard.send("Input.imeSetComposition", {"text": "ねこ、", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    assert form.chosen.count() == 0
    keyboard.send("Input.insertText", {"text": "猫、"})
    expect(form.chosen).to_have_text(["猫"])
    expect(form.entry).to_have_value("")


def test_it_is_labelled_validated_reset_and_disabled_like_a_native_field(form):
    form.open("required value=first")
    form.page.get_by_text("Keywords").click()
    expect(form.entry).to_be_focused()
    expect(form.entry).to_have_accessible_name("Keywords")

    form.widget.evaluate("widget => widget.form.onchange = () => window.changedTo = widget.tags")
    form.entry.press("Backspace")
    assert form.page.evaluate("changedTo") == []
    assert not form.widget.evaluate("widget => widget.form.checkValidity()")

    form.button("Reset").click()
    assert form.values() == ["first"]
    assert form.widget.evaluate("widget => widget.form.checkValidity()")

    form.widget.evaluate("widget => widget.toggleAttribute('disabled')")
    expect(form.entry).to_be_disabled()
    assert form.values() == []


def test_autocomplete_takes_what_was_typed_until_an_arrow_key_picks(form, service, user):
    publish(service.client, user, user, ["quince jelly", "Quiche"], "private")
    form.open()
    options = form.page.get_by_role("option")
    form.entry.fill("quin")
    expect(options).to_have_text(["quince jelly1 of yours"])
    form.entry.press("Enter")

    form.entry.fill("quic")
    expect(options).to_contain_text(["Quiche"])
    form.entry.press("ArrowDown")
    expect(form.entry).to_have_attribute("aria-activedescendant", options.get_attribute("id"))
    form.entry.press("Enter")

    form.entry.fill("qui")
    options.click()
    assert form.values() == ["quin", "Quiche", "quince jelly"]


def test_it_is_a_tag_field_while_the_service_is_down_and_suggests_when_it_is_back(form, service, user):
    publish(service.client, user, user, ["bread"], "private")
    form.page.route(f"{service.url}/{{suggest,tags}}**", lambda route: route.abort())
    form.open(state="unavailable")
    form.entry.press_sequentially("rye,spelt\n")
    form.button("Remove rye").click()
    assert form.values() == ["spelt"]

    form.page.unroute_all()
    expect(form.button("Add bread")).to_be_visible()
