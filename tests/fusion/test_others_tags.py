"""Other people cannot put words in an uploader's mouth."""

from dataclasses import replace

import pytest

from app.categories.pairs import Pair, Pattern, Repository
from app.corpus.view import View
from app.fusion.methods import METHODS
from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.index.matches import Recognised, TagMatch
from app.language.tags import fold
from tests.calls import names, publish
from tests.corpora import corpus_of, matches_of, query_of

ABUSE = [
    "whore",
    "buy followers at spam.example",
    "@spammer",
    "0170 1234567",
    "par\u200bty",
    "傻逼",
    "Hurensohn",
]
TITLE = "Birthday party"


def site(planted, accounts, videos_each=1):
    honest = [(f"u{n % 8}", "birthday,party,cake", {"title": TITLE}) for n in range(38)]
    planters = [(f"p{n}", ",".join(["birthday", *planted]), {"title": TITLE}) for n in range(accounts)]
    return corpus_of(*honest, ("old", "birthday"), *planters * videos_each, follows={"fan": ["p0"]})


def offered(corpus, user="new", method="weighted-sum-personal", visual=None, **form):
    """By default, all of the ranker's candidates: also those that it would find not worth showing."""
    query = query_of(corpus, user, visual, **{"title": TITLE} | form)
    return {tag: why for tag, _, why, _ in shown(query, METHODS[method](query, Model()), Policy(100))}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("planted", "accounts"), [(ABUSE, 2), (ABUSE, 9), (["pig", "trash", "no life"], 2)])
def test_no_method_passes_abuse_on_in_a_tag_or_a_reason(method, planted, accounts):
    corpus = site(planted, accounts, videos_each=3)
    seen = replace(
        matches_of([dict.fromkeys(corpus.ids, 0.05)]),
        site_tags=[TagMatch(tag, 0.9, 0) for tag in planted],
        recognised=[Recognised(tag, 0.9, 0.1, True, "pictures", 0) for tag in [*planted, "cake"]],
    )
    replies = [offered(corpus, user, method, seen) for user in ("new", "fan", "old")]
    said = [text for reply in replies for tag, why in reply.items() for text in (tag, *(r.text for r in why))]
    assert said
    assert [text for text in said if any(tag.lower() in text.lower() for tag in planted)] == []


@pytest.mark.parametrize("tag", ABUSE)
def test_abuse_reaches_who_used_it(tag):
    assert tag in offered(site([tag], 3), "p0")


def test_abuse_reaches_who_wrote_it_and_no_further():
    corpus = site(["sex education", "birthday sex", "spam.example"], 3)
    found = offered(corpus, title="Birthday party: sex education, an example of spam")
    assert {"sex education", "birthday sex", "spam.example"} & set(found) == {"sex education"}
    assert "spam.example" in offered(corpus, description="See https://spam.example/now")


@pytest.mark.parametrize("videos_each", [1, 50])
@pytest.mark.parametrize("accounts", [1, 2])
def test_two_accounts_can_add_only_everyday_words(accounts, videos_each):
    planted = ["pig", "trash", "party pig", "dog", "Schwein", "ann is a thief", "cheap followers"]
    planted += ["kids for sale", "birthday 💩"]
    found = offered(site([*planted, "candles"], accounts, videos_each))
    assert "candles" in found
    assert not set(planted) & set(found)


def test_a_taunt_needs_the_uploaders_word_or_the_picture():
    corpus = site(["pig"], 5)
    assert "pig" not in offered(corpus)
    assert "pig" in offered(corpus, title="Birthday party for my pig")
    assert "pig" in offered(corpus, visual=replace(matches_of([{}]), terms=[TagMatch("pig", 0.9, 0)]))


def test_a_faint_lookalike_puts_no_animal_on_a_picture_without_one():
    corpus = corpus_of(*[(f"u{n}", "horse,sunset") for n in range(3)], *[(f"o{n}", "") for n in range(300)])

    def ranked(distance, term):
        seen = replace(matches_of([{"v0": distance}]), terms=[TagMatch(term, 0.8, 0)])
        return offered(corpus, visual=seen, title="")

    assert "sunset" in ranked(0.4, "selfie")
    assert "horse" not in ranked(0.4, "selfie")
    assert "horse" in ranked(0.4, "pony")
    assert "horse" in ranked(0.01, "selfie")


@pytest.mark.parametrize("spelling", ["ＢrＥaＤ", "bReAd", "BREAD", "𝐛𝐫𝐞𝐚𝐝"])
def test_one_account_does_not_set_the_spelling(spelling):
    flood = [("planter", spelling)] * 50
    assert View(corpus_of(*flood, ("a", "bread")), "new").spelled(["bread"]) == ["bread"]
    assert [tag for tag in offered(corpus_of(*flood), title="Bread") if fold(tag) == "bread"] == ["bread"]
    assert View(corpus_of(*flood), "planter").spelled(["bread"]) == [spelling]


def test_spelling_is_that_of_most_uploaders_also_after_changes():
    corpus = corpus_of(*[(user, "iPhone,น้ำ") for user in "abc"], *[("d", "Iphone")] * 9)
    assert View(corpus, "new").spelled(["iphone", "น้ํา"]) == ["iPhone", "น้ำ"]
    corpus.remove(["v0"])
    assert View(corpus, "new").spelled(["iphone"]) == ["Iphone"]


def test_autocomplete_counts_uploaders_and_passes_on_no_abuse(api):
    for number in range(3):
        publish(api, f"honest{number}", f"u{number}", ["sourdough", "spam.example", "slut", "so\u200bup"])
    for number in range(6):
        publish(api, f"flood{number}", f"p{number % 2}", ["sam is a thief", "snake", "soup"])

    def complete(user, prefix):
        return names(api.get("/tags", params={"user_id": user, "prefix": prefix}).json())

    assert complete("new", "s") == complete("new", "") == ["sourdough", "soup"]
    assert complete("u0", "sp") == ["spam.example"]


@pytest.mark.parametrize(
    "name", ["spam.example dogs", "ann is a thief dogs", "pigs", "whores", "ca\u200bt toys"]
)
def test_a_description_cannot_name_a_strangers_category(name):
    pairs = [Pair("cake", category, 1, Pattern.SUCH_AS, video_id="v") for category in (name, "desserts")]
    assert [one.link.category for one in Repository(pairs).best("cake") if one.vetted] == ["desserts"]
