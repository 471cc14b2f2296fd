"""Long text, from passages to the tags that are shown. The lecture is model-written."""

from dataclasses import replace

from app.extractors.results import Results
from app.extractors.speech import Speech
from app.fusion.model import Model
from app.fusion.policy import Policy, shown
from app.fusion.ranker import ranker
from app.language.key_phrases import key_phrases as phrases_of
from app.language.key_phrases import most_salient
from app.language.passages import Passage, Source
from app.signals.key_phrases import key_phrases
from app.signals.passages import said_or_shown
from app.signals.query import TextSetup
from app.signals.similar_text import similar_text
from tests.corpora import corpus_of, query_of
from tests.language.test_passages import srt

HOUSEKEEPING = [
    "Before we start, please hand in your homework by Friday, and check the room for next week on the list.",
    "Can everyone at the back hear me now, or should I try the other microphone once more before we begin?",
    "If you have not found a group yet, then come and see me after class and we will work something out.",
]
LECTURE = [
    "Photosynthesis is how a plant turns light into sugar, and all of it takes place inside of the leaf.",
    "When light reaches the chlorophyll in a cell, photosynthesis splits water and lets the oxygen go.",
    "The second half of photosynthesis needs no light at all, since an enzyme now does the rest of it.",
    "Without enough chlorophyll the leaf turns yellow, and then the plant can no longer feed itself.",
]
CAPTIONS = srt(HOUSEKEEPING * 21 + LECTURE * 60, step=6)


def tags(query):
    return {entry.tag.lower(): entry for entry in shown(query, ranker(query, Model()), Policy())}


def hearing(*texts, corpus=None, **form):
    heard = Speech.stored([Passage(Source.SPEECH, text, 30 * at) for at, text in enumerate(texts)], "")
    return replace(query_of(corpus or corpus_of(), "me", **form), results=Results([heard]))


def test_housekeeping_does_not_hide_a_lecture():
    found = tags(query_of(corpus_of(), "me", captions=CAPTIONS))
    assert "photosynthesis" in list(found)[:2]
    assert "biology" in found
    assert not {"homework", "microphone"} & set(list(found)[:3])
    said = next(reason for reason in found["photosynthesis"].reasons if reason.excerpt)
    assert (said.text, said.excerpt) == ("said at 6:18", LECTURE[0])


def test_a_long_description_does_not_hide_the_captions():
    corpus = corpus_of(("other", "botany", {"description": "Chlorophyll and photosynthesis"}))
    query = query_of(corpus, "me", captions=CAPTIONS, description="This was recorded in room four. " * 300)
    assert "photosynthesis" in tags(query)
    assert "botany" in similar_text(query).tags


def test_the_format_of_captions_changes_no_tag():
    timed, plain = (
        tags(query_of(corpus_of(), "me", captions=text)) for text in (srt(LECTURE), "\n".join(LECTURE))
    )
    assert [(tag, timed[tag].score) for tag in timed] == [(tag, plain[tag].score) for tag in plain] != []


def test_lecture_gets_its_subject_without_the_tagger():
    assert (
        "photosynthesis" in list(tags(query_of(corpus_of(), "me", text=TextSetup(), captions=CAPTIONS)))[:3]
    )


def test_a_heard_word_needs_repetition_or_to_be_known():
    once = "We took the isotherm, the theodolite and a guitar."
    corpus = corpus_of(("other", "theodolite"))
    assert set(key_phrases(hearing(once, corpus=corpus)).tags) == {"theodolite", "guitar"}
    assert "isotherm" in key_phrases(hearing(once, "It is an old isotherm.")).tags
    assert "isotherm" in key_phrases(query_of(corpus, "me", captions=once)).tags


def test_a_stray_sentence_gives_no_tag():
    assert tags(hearing("Thank you very much for watching.")) == {}


def test_captions_that_were_sent_replace_the_transcript():
    found = key_phrases(hearing(*LECTURE, captions="How to roll a kayak.")).tags
    assert ("kayak" in found, "photosynthesis" in found) == (True, False)


def test_tags_and_reasons_are_in_the_language_that_is_spoken():
    said = (
        "Heute geht es um die Entstehung des Sonnensystems.",
        "Der Rand des Sonnensystems ist sehr weit weg.",
    )
    found = tags(hearing(*said))
    assert found["sonnensystem"].tag == "Sonnensystem"
    assert "gesagt bei 0:00" in [reason.text for reason in found["sonnensystem"].reasons]


def test_screen_text_is_explained_by_its_frame():
    reason = said_or_shown(Passage(Source.SCREEN, "Cell division", 185, keyframe=2))
    assert (reason.text, reason.keyframe) == ("on screen at 3:05", 2)


def test_a_phrase_stands_for_its_pieces_and_a_noun_for_its_adjective():
    texts = ["It is about climate change. It is architectural."] * 4 + ["That is architecture."]
    found = phrases_of([Passage(Source.CAPTIONS, text) for text in texts], "en")
    assert set(most_salient(found, lambda _: True, 2)) == {"climatechange", "architecture"}
