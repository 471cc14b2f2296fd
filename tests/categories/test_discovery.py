import numpy as np
import pytest

from app.categories.discovery import CategoryClassifiers, best_videos, discover
from app.categories.pairs import Pair, Pattern, Repository
from app.categories.recogniser import Recognisers
from app.classifiers.fitting import TrainingSet
from app.classifiers.modalities import Example, FeatureSet, Modality
from app.classifiers.prediction import ClassifierSet, Predictions
from app.index.matches import VisualMatches
from tests import topics

STRINGS, BOATS, *_ = topics.TOPICS


@pytest.fixture(scope="module")
def classifier_set():
    return ClassifierSet(TrainingSet(topics.examples()).fit(Modality.PICTURES).kept)


def discovered(classifier_set, **members):
    pairs = [Pair(tag, name, 1, Pattern.TABLE) for name, tags in members.items() for tag in tags]
    return discover(classifier_set, Repository(pairs), topics.examples())


def test_category_needs_five_tags_whose_classifiers_agree(classifier_set):
    mixed = [*STRINGS[:2], *BOATS[:2], "pottery", "whitney houston"]
    assert [one.name for one in discovered(classifier_set, boats=BOATS, few=STRINGS[:4], mixed=mixed)] == [
        "boats"
    ]


def test_of_two_names_for_the_same_tags_the_everyday_one_stays(classifier_set):
    assert [one.name for one in discovered(classifier_set, argosies=BOATS, boats=BOATS)] == ["boats"]


def test_score_and_disagreement_of_a_worked_example(classifier_set):
    # The first row's median is 0.7, and its deviations are 0.2, 0.1, 0, 0.3 and 0.5. The second has no hit.
    scores = np.array([[0.9, 0.8, 0.7, 0.4, 0.2], [0.5, 0.1, 0.1, 0.1, 0.2]])
    predictions, panel = (
        Predictions(np.zeros((2, 5), int), scores, scores, scores > 0.6),
        CategoryClassifiers(classifier_set, classifier_set.tags[:5]),
    )
    assert panel.disagreement(predictions) == pytest.approx(0.2)
    assert panel.scores(predictions) == pytest.approx([0.6, 0.2])


def test_best_videos_are_unseen_ones_on_the_topic(classifier_set):
    best = best_videos(
        classifier_set, discovered(classifier_set, boats=BOATS), iter(topics.examples(200)[60:]), 5
    )["boats"]
    assert [int(video_id[1:]) % 4 for _, video_id in best] == [1] * 5


def test_replayed_upload_is_judged_only_by_what_older_videos_taught():
    examples = [
        Example(
            video._replace(tags=["newcomer"]) if video.time >= 100 and video.time % 4 == 3 else video,
            feature_set,
        )
        for video, feature_set in topics.examples(200)
    ]
    recognisers = Recognisers(TrainingSet(examples), Repository())

    def tags(video_id, time, frozen=False):
        recogniser = recognisers.for_video(video_id, time, frozen)
        return {
            found.tag
            for found in recogniser.add_to(VisualMatches(), topics.vectors(3, 0), FeatureSet()).recognised
        }

    assert tags("v3", 3) == set()
    assert "pottery" in tags("v103", 103)
    assert "newcomer" not in tags("v103", 103) | tags("v103", 103, frozen=True)
    assert "newcomer" in tags("v199", 199) & tags("tested", 0, frozen=True)
