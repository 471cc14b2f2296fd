import numpy as np
import pytest

from app.classifiers.labels import PhraseIndex
from app.corpus.video import Audience, Video


def labels(tags=(), title="", owners="abcde", audience=Audience.PUBLIC, others=10, first=None):
    videos = [Video(f"v{n}", owner, n, tags, audience, title) for n, owner in enumerate(owners)]
    videos += [Video(f"other{n}", f"other{n}", 99, []) for n in range(others)]
    return {label.tag: label for label in PhraseIndex(videos).labels(np.arange(first or len(videos)))}


def test_phrases_of_up_to_four_words_come_from_titles_and_tags():
    found = labels(["Sourdough"], "Old Blue Steam Train Ride")
    assert set(found) == {"sourdough", "old blue steam train", "blue steam train ride"}


def test_word_that_is_a_tag_by_itself_is_no_fragment():
    assert set(labels(["steam train", "train"])) == {"steam train", "train"}


def test_phrase_neither_begins_nor_ends_with_a_function_word():
    assert set(labels(title="The Lord of the Rings")) == {"lord of the rings"}


@pytest.mark.parametrize("site", [{"owners": "abcd"}, {"owners": "aaabbb"}, {"others": 4}])
def test_label_needs_five_videos_three_uploaders_and_as_many_negatives(site):
    assert labels(["kite"], **site) == {}


def test_video_of_unstated_visibility_lends_only_whole_tags():
    assert set(labels(["kite"], "our wedding", audience=Audience.UNSTATED)) == {"kite"}


def test_one_uploaders_videos_count_for_less():
    assert labels(["kite"], owners="aaabc")["kite"].weights.tolist() == [0.5, 0.5, 0.5, 1, 1]
