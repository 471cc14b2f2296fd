"""Tags that slow extractors bring. Each test writes the replies, to decide when they arrive."""

from playwright.sync_api import expect


def reply(tags, pending=(), degraded=(), **details):
    entries = [{"tag": tag, "score": 0.5, "reasons": [], "keyframe": None} | details for tag in tags]
    return {"id": "s1", "tags": entries, "pending": list(pending), "degraded": list(degraded)}


def answer(form, first):
    """Gives the list in which later requests wait."""
    form.page.route("**/suggest", lambda route: route.fulfill(json=first))
    return form.hold("**/suggestions/*")


def test_better_tags_arrive_and_none_moves_under_the_pointer(form):
    polls = answer(form, reply(["chart", "science"], ["speech", "screen-text"]))
    form.open()
    expect(form.widget).to_contain_text("Looking for more")
    form.wait_for(lambda: polls)
    assert polls[0].request.url.endswith("/suggestions/s1?wait=10")
    polls.pop().fulfill(json=reply(["cells", "science", "chart"], ["speech"]))
    expect(form.suggested).to_have_text(["cells", "science", "chart"])

    form.button("Add chart").hover()
    form.wait_for(lambda: polls)
    said = {"reasons": ["said at 12:40"], "excerpt": "in mitosis, the <b>cell</b> divides"}
    polls.pop().fulfill(json=reply(["mitosis", "cells"], **said))
    expect(form.suggested).to_have_text(["cells", "science", "chart", "mitosis"])
    expect(form.widget).not_to_have_attribute("pending", "")

    form.title.hover()
    expect(form.suggested).to_have_text(["mitosis", "cells"])
    form.button("Why mitosis?").click()
    expect(form.page.get_by_role("blockquote")).to_have_text(said["excerpt"])
    assert polls == []


def test_relay_that_does_not_wait_is_asked_only_after_a_pause(form):
    polls = answer(form, unchanged := reply(["chart"], ["speech"]))
    form.page.clock.install(time=0)
    form.open()
    form.wait_for(lambda: polls)
    form.page.clock.pause_at(3_600)
    polls.pop().fulfill(json=unchanged | reply(["graph"], ["speech"]))
    expect(form.suggested).to_have_text(["graph"])
    form.page.clock.run_for(900)
    form.page.wait_for_timeout(100)
    assert polls == []
    form.page.clock.run_for(200)
    form.wait_for(lambda: polls)


def test_missing_model_or_failed_extractor_is_no_fault_of_the_file(form, clip):
    answer(form, reply(["chart"], degraded=["tagger", "speech"]))
    form.open()
    form.choose(clip, "seen")
    expect(form.notice).to_have_count(0)


def test_empty_list_says_what_would_help_until_a_tag_is_chosen(form):
    answer(form, reply([]))
    form.page.route("**/suggestions/*", lambda route: route.fulfill(json=reply([])))
    form.open()
    expect(form.notice).to_contain_text("A few words in the title")
    form.entry.press_sequentially("rye\n")
    expect(form.notice).to_have_text("No more suggestions.")
