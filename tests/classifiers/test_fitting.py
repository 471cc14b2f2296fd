import numpy as np
import pytest
from scipy.special import expit

from app.classifiers.fitting import TrainingSet
from app.classifiers.labels import Label
from app.classifiers.learners import Linear, Stumps
from app.classifiers.modalities import Example, FeatureSet, Modality, pooled
from app.classifiers.prediction import ClassifierSet
from app.classifiers.validation import calibrate, validate
from app.corpus.video import Video
from tests import topics

learners = pytest.mark.parametrize("learner", [Linear, Stumps])


def test_equal_error_rate_of_a_worked_example():
    # From the top: + + - + - - - +. A cut after four misses one positive in four and lets in one negative.
    margins, label = np.arange(8.0)[::-1], Label("kite", np.array([0, 1, 3, 7]), np.ones(4))
    error, significance = validate(margins, label)
    assert error == 0.25
    assert significance == pytest.approx((11 / 16 - 0.5) / (0.5 / 12) ** 0.5)


def test_classifier_that_says_the_same_of_all_is_worthless():
    assert validate(np.zeros(40), Label("kite", np.arange(10), np.ones(10))).error == 1


def test_calibration_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=20_000)
    rows = np.flatnonzero(rng.random(len(margins)) < expit(2 * margins - 3))
    assert calibrate(margins, Label("kite", rows, np.ones(len(rows)))) == pytest.approx((2, -3), abs=0.1)


@learners
def test_every_topic_is_learned(learner):
    kept, _ = TrainingSet(topics.examples()).fit(Modality.PICTURES, learner=learner)
    assert {one.tag for one in kept} == {tag for tags in topics.TOPICS for tag in tags}


@learners
def test_random_labels_keep_almost_none(learner):
    rng = np.random.default_rng(0)
    examples = [
        Example(video._replace(tags=[f"tag{n}" for n in rng.choice(100, 12)]), feature_set)
        for video, feature_set in topics.examples(100)
    ]
    kept, errors = TrainingSet(examples).fit(Modality.PICTURES, learner=learner)
    assert len(errors) > 90
    assert len(kept) <= 3


def test_label_that_only_tells_its_uploaders_apart_is_dropped():
    examples = [
        Example(
            Video(f"v{n}", f"u{n % 24}", n, ["brand"] * (n % 24 < 6)),
            FeatureSet(pooled(topics.vectors(n % 24, n))),
        )
        for n in range(240)
    ]
    assert TrainingSet(examples).fit(Modality.PICTURES) == ([], {"brand": pytest.approx(0.6, abs=0.3)})


@learners
def test_classifier_is_the_same_whether_or_not_others_are_trained(learner):
    training_set = TrainingSet(topics.examples())
    (alone,) = training_set.fit(Modality.PICTURES, only=["pottery"], learner=learner).kept
    (among,) = (
        one for one in training_set.fit(Modality.PICTURES, learner=learner).kept if one.tag == "pottery"
    )
    assert (alone.error, alone.slope) == pytest.approx((among.error, among.slope), abs=0.05)
    if learner is Linear:
        np.testing.assert_allclose(alone.parameters, among.parameters, atol=1e-4)


def test_threshold_gives_four_videos_in_five_a_tag():
    rng = np.random.default_rng(0)
    examples = [
        Example(video._replace(tags=video.tags if rng.random() < 0.3 else []), feature_set)
        for video, feature_set in topics.examples(400)
    ]
    classifier_set = ClassifierSet(TrainingSet(examples).fit(Modality.PICTURES).kept)
    predictions = classifier_set.judge(
        [one.feature_set for one in examples], [one.video.owner for one in examples]
    )
    assert predictions.passed.any(axis=1).mean() == pytest.approx(0.8, abs=0.01)


def test_each_video_is_judged_by_the_modalities_that_it_has():
    examples = [
        Example(video, feature_set._replace(sound=topics.vectors(n % 4, 500 + n)[0]))
        for n, (video, feature_set) in enumerate(topics.examples())
    ]
    classifier_set = ClassifierSet(
        one for modality in Modality for one in TrainingSet(examples).fit(modality).kept
    )
    pictures, sound, _ = both = examples[3].feature_set
    predictions = classifier_set.judge([both, FeatureSet(pictures), FeatureSet(sound=sound), FeatureSet()])
    column = classifier_set.column_of["pottery"]
    modalities = [classifier_set.classifiers[judge].modality for judge in predictions.judges[:3, column]]
    assert modalities == [Modality.BOTH, Modality.PICTURES, Modality.SOUND]
    assert predictions.passed[:, column].tolist() == [True, True, True, False]


def test_stored_video_is_no_evidence_for_itself():
    examples = topics.examples()
    video, feature_set = examples[0]
    mistagged = [Example(video._replace(tags=["pottery"]), feature_set), *examples[1:]]
    honest, misled = (
        TrainingSet(training_set).fit(Modality.PICTURES, only=["pottery"]).kept[0]
        for training_set in (examples, mistagged)
    )
    misled = honest._replace(parameters=misled.parameters)

    def scores(owners):
        return [ClassifierSet([one]).judge([feature_set], owners).scores[0, 0] for one in (honest, misled)]

    assert len(set(scores([video.owner]))) == 1
    assert len(set(scores(None))) == 2
