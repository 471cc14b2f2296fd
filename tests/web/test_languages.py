"""The widget's own words."""

import re

from playwright.sync_api import expect

from app.vocabulary.starter import starter_terms
from tests.calls import publish


def test_words_follow_the_page_but_only_the_elements_language_is_sent(form, service, user):
    publish(service.client, user, user, ["$& {count}"], "private")
    form.open(fields="<div lang=pt-BR>")
    expect(form.entry).to_have_attribute("placeholder", "Adicione uma tag")
    with form.page.expect_request("**/suggestions/*") as asked:
        form.button("Adicionar $& {count}").click()
    assert asked.value.post_data_json["language"] == ""

    with form.page.expect_request(lambda request: '"language":"de"' in (request.post_data or "")):
        form.widget.evaluate("widget => widget.lang = 'de-AT'")
    expect(form.button("$& {count} entfernen")).to_be_visible()
    form.widget.evaluate("widget => widget.lang = 'haw'")
    expect(form.button("Remove $& {count}")).to_be_visible()


def test_every_language_of_the_starter_vocabulary_has_every_word(form, service):
    form.open()
    read = """async (widget, [url, languages]) => {
      const words = (await import(`${url}/words.js`)).wordsOf(widget.form);
      const names = Object.keys((await import(`${url}/translations.js`)).TRANSLATIONS.de);
      return Object.fromEntries(languages.map((language) => {
        widget.form.lang = language;
        return [language, names.map((name) => words(name, { tag: "@", count: 7 }))];
      }));
    }"""
    found = form.widget.evaluate(read, [f"{service.url}/static/widget", list(starter_terms().languages)])
    assert len(set(map(tuple, found.values()))) == len(found)
    values = {language: [re.findall("[@7{}]", text) for text in texts] for language, texts in found.items()}
    assert values == dict.fromkeys(found, values["en"])
