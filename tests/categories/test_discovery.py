import numpy as np
import pytest

from app.categories.discovery import Panel, best_videos, discover
from app.categories.pairs import Pair, Pattern, Repository
from app.categories.recogniser import Recognisers
from app.classifiers.bank import Bank, Verdicts
from app.classifiers.fitting import Course
from app.classifiers.senses import Example, Percept, Sense
from app.gallery.sighting import Sighting
from tests import topics

STRINGS, BOATS, *_ = topics.TOPICS


@pytest.fixture(scope="module")
def bank():
    return Bank(Course(topics.examples()).fit(Sense.PICTURES).kept)


def discovered(bank, **members):
    pairs = [Pair(tag, name, 1, Pattern.TABLE) for name, tags in members.items() for tag in tags]
    return discover(bank, Repository(pairs), topics.examples())


def test_category_needs_five_tags_whose_classifiers_agree(bank):
    mixed = [*STRINGS[:2], *BOATS[:2], "pottery", "whitney houston"]
    assert [one.name for one in discovered(bank, boats=BOATS, few=STRINGS[:4], mixed=mixed)] == ["boats"]


def test_of_two_names_for_the_same_tags_the_everyday_one_stays(bank):
    assert [one.name for one in discovered(bank, argosies=BOATS, boats=BOATS)] == ["boats"]


def test_score_and_disagreement_of_a_worked_example(bank):
    # The first row's median is 0.7, and its deviations are 0.2, 0.1, 0, 0.3 and 0.5. The second has no hit.
    scores = np.array([[0.9, 0.8, 0.7, 0.4, 0.2], [0.5, 0.1, 0.1, 0.1, 0.2]])
    verdicts, panel = (
        Verdicts(np.zeros((2, 5), int), scores, scores, scores > 0.6),
        Panel(bank, bank.tags[:5]),
    )
    assert panel.disagreement(verdicts) == pytest.approx(0.2)
    assert panel.scores(verdicts) == pytest.approx([0.6, 0.2])


def test_best_videos_are_unseen_ones_on_the_topic(bank):
    best = best_videos(bank, discovered(bank, boats=BOATS), iter(topics.examples(200)[60:]), 5)["boats"]
    assert [int(video_id[1:]) % 4 for _, video_id in best] == [1] * 5


def test_replayed_upload_is_judged_only_by_what_older_videos_taught():
    examples = [
        Example(
            video._replace(tags=["newcomer"]) if video.time >= 100 and video.time % 4 == 3 else video, percept
        )
        for video, percept in topics.examples(200)
    ]
    recognisers = Recognisers(Course(examples), Repository())

    def tags(video_id, time, frozen=False):
        recogniser = recognisers.for_video(video_id, time, frozen)
        return {
            found.tag for found in recogniser.add_to(Sighting(), topics.vectors(3, 0), Percept()).recognised
        }

    assert tags("v3", 3) == set()
    assert "pottery" in tags("v103", 103)
    assert "newcomer" not in tags("v103", 103) | tags("v103", 103, frozen=True)
    assert "newcomer" in tags("v199", 199) & tags("tested", 0, frozen=True)
