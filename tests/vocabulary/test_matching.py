"""Frames are made in the encoder's space, from the shipped vectors, so no model is needed."""

import numpy as np
import pytest

from app.encoders.base import unit_rows
from app.errors import Conflict, InvalidInput
from app.vocabulary.background import Background, background
from app.vocabulary.build import build
from app.vocabulary.evidence import PROMPT
from app.vocabulary.site_tags import match_tags, tag_vectors
from app.vocabulary.vocabulary import MAX_TAGS, Vocabulary
from app.vocabulary.wordlist import STARTER_LISTS, read_terms

STARTER = Vocabulary.shipped()
VECTORS = {term.tag: vector for term, vector in zip(STARTER.terms, STARTER.vectors, strict=True)}
VECTORS |= {"Posaune": VECTORS["trombone"], "寿司": VECTORS["sushi"]}


def embed(prompts):
    known = {PROMPT.format(tag): vector for tag, vector in VECTORS.items()}
    return np.array([known[prompt] for prompt in prompts])


def showing(*tags):
    """For each tag, an ordinary frame moved towards it."""
    towards = unit_rows(np.array([VECTORS[tag] for tag in tags]) - background().text)
    return background().picture + 0.35 * towards


def tags(seen):
    return [item.tag for item in seen]


def own_list(tmp_path, text, space=STARTER.space):
    (tmp_path / "own.txt").write_text(text, encoding="utf-8")
    return build([tmp_path / "own.txt"], embed, space)


def test_shipped_vectors_agree_with_the_word_lists():
    assert list(STARTER.terms) == read_terms(STARTER_LISTS), "run `reeltag rebuild-vocabulary`"
    assert STARTER.vectors.shape == (len(STARTER.terms), len(background().picture))
    assert STARTER.space == background().space


def test_each_subject_is_found_with_the_frame_that_shows_it():
    seen = STARTER.match(np.vstack([background().blanks[:1], showing("pizza", "elephant")]))
    frames = {item.tag: item.keyframe for item in seen}
    assert (frames["pizza"], frames["elephant"]) == (1, 2)


def test_each_of_eight_unlike_scenes_gets_its_tag():
    subjects = ["pizza", "elephant", "trombone", "basketball", "tractor", "volcano", "knitting", "chess"]
    assert set(subjects) <= set(tags(STARTER.match(showing(*subjects))[:20]))


def test_a_longer_scene_counts_for_more():
    for longer, shorter in (("pizza", "elephant"), ("elephant", "pizza")):
        found = tags(STARTER.match(showing(*[longer] * 7, shorter)))
        assert found.index(longer) < found.index(shorter)


def test_strengths_are_falling_chances():
    strengths = [item.strength for item in STARTER.match(showing("guitar"))]
    assert 1 < len(strengths) <= MAX_TAGS
    assert strengths == sorted(strengths, reverse=True)
    assert 0 < strengths[-1] < strengths[0] <= 1


def test_a_narrow_term_lifts_its_broader_one(tmp_path):
    def strength_of_music(text):
        seen = own_list(tmp_path, text).match(showing("trombone"))
        return sum(item.strength for item in seen if item.tag == "music")

    assert strength_of_music("trombone > music\n* music") > strength_of_music("trombone\n* music")


def test_a_synonym_yields_to_something_new(tmp_path):
    frames = showing("trombone", "sushi")
    seen = own_list(tmp_path, "trombone\nPosaune\nsushi\n寿司").match(frames)
    assert {item.keyframe for item in seen[:2]} == {0, 1}


@pytest.mark.parametrize("frames", [background().blanks, background().picture[None], np.empty((0, 768))])
def test_blank_featureless_or_missing_frames_get_no_tags(frames):
    assert STARTER.match(frames) == []


def test_an_operators_list_extends_the_starter_and_survives_saving(tmp_path):
    STARTER.extended(own_list(tmp_path, "寿司\npizza")).save(tmp_path / "site.npz")
    site = Vocabulary.load(tmp_path / "site.npz")
    assert (site.space, len(site.terms)) == (STARTER.space, len(STARTER.terms) + 1)
    assert site.vectors[-2] @ VECTORS["sushi"] > 0.9999
    assert "寿司" in tags(site.match(showing("sushi")))


def test_vocabularies_of_two_encoders_do_not_mix(tmp_path):
    with pytest.raises(Conflict, match="siglip:other"):
        STARTER.extended(own_list(tmp_path, "pizza", "siglip:other"))


def test_an_empty_list_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="No terms"):
        own_list(tmp_path, "# nothing yet\n")


def test_a_site_tags_score_does_not_depend_on_the_other_tags():
    site, frames = ["pizza", "Posaune", "giraffe", "sushi"], showing("trombone")
    among = match_tags(site, tag_vectors(site, embed), frames, limit=3)
    (alone,) = match_tags(["Posaune"], tag_vectors(["Posaune"], embed), frames)
    assert len(among) == 3
    assert among[0] == ("Posaune", pytest.approx(alone.strength, abs=1e-5), 0)
    assert match_tags([], tag_vectors([], embed), frames) == []


def test_a_text_close_to_every_picture_gains_nothing_from_it():
    frames = np.random.default_rng(0).normal(size=(400, 128)) * 0.02 + np.eye(128)[0]
    fitted = Background.fit("toy", frames, texts=np.zeros((1, 128)), blanks=np.zeros((1, 128)))
    _, centred = fitted.telling(frames)
    evidence = centred @ fitted.probes(np.eye(128)[:2]).T
    assert evidence.mean(axis=0) == pytest.approx([0, 0], abs=1e-4)
    assert evidence.std(axis=0) == pytest.approx([1, 1], abs=0.15)


@pytest.mark.parametrize(("tag", "offered_on_a_hint"), [("hippo", False), ("giraffe", False), ("oboe", True)])
def test_a_word_that_could_insult_needs_strong_evidence(tmp_path, tag, offered_on_a_hint):
    probe = tag_vectors([tag], embed)
    hint, proof = (background().picture + score * probe / np.sum(probe**2) for score in (3, 6))
    for match in (own_list(tmp_path, tag).match, lambda frames: match_tags([tag], probe, frames)):
        assert bool(match(hint)) == offered_on_a_hint
        assert tags(match(proof)) == [tag]


def test_another_model_is_not_corrected_with_the_default_models_statistics(tmp_path):
    (tmp_path / "own.txt").write_text("cat\ndog")
    other = build([tmp_path / "own.txt"], lambda prompts: np.eye(4)[: len(prompts)], "siglip:small")
    assert tags(other.match(np.array([[0, 0.1, 0.995, 0]]))) == ["dog"]


@pytest.mark.parametrize("animal", ["horse", "dog", "animals"])
def test_an_animal_beside_a_person_needs_strong_evidence(tmp_path, animal):
    probes = tag_vectors(both := ["selfie", animal], embed)
    for match in (own_list(tmp_path, f"selfie\n* {animal}").match, lambda f: match_tags(both, probes, f)):
        for evidence, offered in (([4, 3.5], False), ([2, 2.5], False), ([6, 5], True), ([2, 4], True)):
            frame = background().picture + np.linalg.pinv(probes) @ evidence
            assert (animal in tags(match(frame[None]))) == offered, evidence
