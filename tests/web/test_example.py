"""examples/host_site."""

from playwright.sync_api import expect

from tests.calls import publish


def published(form, service):
    with form.page.expect_response("**/videos") as reply:
        form.button("Publish").click()
    return service.client.get(f"/videos/{reply.value.json()['id']}").json()


def test_publishing_teaches_the_next_upload(form, host, service, user, clip):
    form.page.goto(host)
    form.choose(clip)
    form.title.fill("Pumpernickel")
    form.button("Add Pumpernickel").click()
    form.entry.fill("night baking")
    stored = published(form, service)
    assert (stored["user_id"], stored["visibility"]) == (user, "private")
    assert stored["tags"] == ["Pumpernickel", "night baking"]
    assert stored["keyframes"]

    form.page.goto(host)
    expect(form.button("Add night baking")).to_be_visible()


def test_form_works_if_the_script_does_not_load(form, host, service, clip):
    form.page.route(f"{service.url}/**", lambda route: route.abort())
    form.page.goto(host)
    form.page.set_input_files("[name=video]", clip)
    form.page.get_by_label("Tags").fill("rye, spelt")
    assert published(form, service)["tags"] == ["rye", "spelt"]


def test_tags_typed_before_the_script_has_loaded_are_kept(form, host):
    held = form.hold("**/reeltag.js")
    form.page.goto(host, wait_until="commit")
    form.page.get_by_label("Tags").fill("rye, spelt")
    form.wait_for(lambda: held)
    held[0].continue_()
    expect(form.chosen).to_have_text(["rye", "spelt"])
    expect(form.entry).to_be_focused()
    assert form.values() == ["rye,spelt"]


def test_origin_that_is_not_allowed_gets_a_tag_field_but_no_suggestions(form, host, service, user):
    publish(service.client, user, user, ["bread"], "private")
    elsewhere = host.replace("127.0.0.1", "localhost")
    form.page.context.add_cookies([{"name": "user", "value": user.encode().hex(), "url": elsewhere}])
    with form.page.expect_console_message(lambda line: "REELTAG_CORS_ORIGINS" in line.text):
        form.page.goto(elsewhere)
    form.reaches("unavailable")
    form.entry.press_sequentially("rye,")
    assert (form.values(), form.suggested.count()) == (["rye"], 0)
