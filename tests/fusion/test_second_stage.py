"""How the language model's answer changes a list, with the shipped weights and with a site's."""

import json
from dataclasses import replace

import pytest

from app.corpus.corpus import Corpus
from app.corpus.video import Audience, Video
from app.errors import InvalidInput
from app.extractors.language_model.answer import answer_of
from app.extractors.language_model.extractor import LanguageModel
from app.extractors.results import Results
from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.fusion.ranker import first_stage, ranker
from app.fusion.second_stage import shipped_weights, table
from app.service.shipped_ranker import rebuild_second_stage
from app.signals.query import TextSetup
from app.storage import models
from app.training.dataset import Dataset, Upload
from app.training.train import train
from app.vocabulary.phrase_list import PhraseList
from tests.calls import quiet
from tests.corpora import corpus_of, query_of, scores, tagging_log, write_log

TITLE = "Baking my first rye bread"
SOUND = ["rye bread", "baking", "Sourdough Starter", "bread", "pumpernickel"]
EMPTY, ANYTHING = corpus_of(), Policy()


def results_of(answer):
    return Results([LanguageModel.stored(answer, "small")])


def asked(answer, corpus=EMPTY, **form):
    return replace(query_of(corpus, "me", **{"title": TITLE} | form), results=results_of(answer))


def listed(answer, policy=ANYTHING, **form):
    query = asked(answer, **form)
    return {entry.tag: entry for entry in shown(query, ranker(query, Model()), policy)}


def test_every_shipped_weight_has_its_feature():
    query = asked(SOUND)
    found = table(query, first_stage(query, Model()), ["bread"])
    assert shipped_weights()["tags"].keys() == found.of_tags.keys()
    assert shipped_weights()["answer"].keys() == found.of_answer.keys()


@pytest.mark.parametrize("text", [None, TextSetup()], ids=["tagger", "no tagger"])
def test_sound_answer_adds_its_tags_with_their_spelling_and_a_reason(text):
    before, after = listed(None, text=text), listed(SOUND, text=text)
    assert "Sourdough Starter" not in before
    assert {"Sourdough Starter", "pumpernickel", "bread"} <= after.keys()
    assert [one.text for one in after["pumpernickel"].reasons] == ["suggested by the site's language model"]
    assert after["bread"].reasons[-1].message == "language-model"


@pytest.mark.parametrize(
    "answer",
    [
        ["1950s", "1960s", "1970s", "1980s", "1990s"],
        ["tag1", "tag2", "video", "name"],
        ["chess", "openings", "grandmaster"],
        [TITLE],
        ["buy cheap watches now"],
    ],
)
def test_poor_answer_leaves_the_list_as_it_was(answer):
    assert listed(answer).keys() == listed(None).keys()


def test_policy_and_guard_apply_to_the_models_tags():
    answer = [*SOUND, "fuck you", "www.example.org", "rye breads"]
    assert {"fuck you", "www.example.org", "rye breads"}.isdisjoint(listed(answer))
    strict = Policy(blocked=PhraseList(["starter"]), dismissed=frozenset(["pumpernickel"]))
    assert listed(answer).keys() - listed(answer, strict).keys() == {"Sourdough Starter", "pumpernickel"}
    assert list(listed(answer, Policy(terms={"pumpernickel": "Pumpernickel"}, closed=True))) == [
        "Pumpernickel"
    ]


def test_recent_tag_that_the_model_repeats_rises_until_its_video_is_gone():
    corpus = corpus_of(("me", "oven,pumpernickel"), ("me", "chess,baking"))
    answer = answer_of(SOUND, ["Pumpernickel"], TITLE)

    def chance(answer, corpus):
        return scores(ranker(asked(answer, corpus), Model())).get("pumpernickel", 0)

    assert chance(answer, corpus) > chance(None, corpus) > chance(answer, EMPTY) == 0


def test_site_learns_that_its_uploaders_leave_the_models_tags(site):
    def answer(row):
        return [row["title"].split()[2], "notes", "lesson"]

    rows = tagging_log(50)
    videos = [
        Video(r["id"], r["user_id"], at, r["tags"], Audience.PUBLIC, r["title"]) for at, r in enumerate(rows)
    ]
    uploads = [
        Upload(video, results=results_of(answer(row))) for video, row in zip(videos, rows, strict=True)
    ]
    dataset = Dataset(Corpus(videos), uploads)
    with site.database.revise() as connection:
        models.add(connection, train(dataset, Model(), 1, quiet).model, {})
        trained = models.active(connection)
    query = dataset.query(uploads[-1])
    corrected, shipped = (scores(ranker(query, one)) for one in (trained, replace(trained, second_stage={})))
    assert corrected.get("lesson", 0) < shipped["lesson"] / 2


def test_weights_are_rebuilt_from_recorded_replies(settings, tmp_path):
    settings = settings.model_copy(update={"text_model": "off", "encoder": "visual-words"})
    log, replies = write_log(tmp_path / "log.jsonl", rows := tagging_log(12)), tmp_path / "replies.json"
    replies.write_text(json.dumps({row["id"]: [row["tags"][0], "lesson"] for row in rows}))
    written = rebuild_second_stage(settings, [log], replies, tmp_path / "weights.json", quiet)
    assert json.loads(written.read_text())["tags"]["place"] > 1
    replies.write_text('{"another": ["tag"]}')
    with pytest.raises(InvalidInput, match="too few videos"):
        rebuild_second_stage(settings, [log], replies, written, quiet)
