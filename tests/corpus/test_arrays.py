"""The quick forms give what the plain ones give."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.corpus import prefixes, saving
from app.corpus.corpus import Corpus
from app.corpus.ids import distinct_ids, is_in, positions_in, sum_by_id
from app.corpus.lexicon import Lexicon
from app.corpus.video import Video
from app.corpus.view import View
from app.language.tags import distinct, fold, unaccented
from app.language.text import word_hashes

IDS = st.one_of(*(st.lists(st.integers(0, most)) for most in (9, 1 << 40))).map(
    lambda ids: np.array(ids, int)
)
TEXTS = st.text("aAäb 語", max_size=24)
BATCHES = st.lists(st.lists(TEXTS).map(lambda tags: list(distinct(tags).values())), max_size=5)


@given(IDS, IDS)
def test_ids_are_grouped_and_found(ids, others):
    assert distinct_ids(ids).tolist() == sorted(set(ids.tolist()))
    assert list(zip(*sum_by_id(ids), strict=True)) == sorted(Counter(ids.tolist()).items())
    assert is_in(ids, others).tolist() == [one in others for one in ids]


@given(st.integers(200_000, 200_100))
@settings(max_examples=5)
def test_long_arrays_are_searched_alike(length):
    keys, wanted = np.arange(length) // 3 * 2, np.r_[-2:150, length * 2 // 3 - 150 : length * 2 // 3 + 5]
    assert np.array_equal(positions_in(keys, wanted), keys.searchsorted(wanted))


@given(BATCHES, TEXTS, st.integers(0, 24))
def test_prefixes_and_words_are_those_of_the_texts(batches, other, length):
    lexicon, tags = Lexicon(), sorted({fold(tag) for batch in batches for tag in batch})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prefixes, "_MOST_RECENT", 3)
        for batch in batches:
            lexicon.add(batch)
    texts = [fold(other), *tags]
    for prefix in filter(None, (text[:length] for text in texts)):
        found = lexicon.names(lexicon.prefixes.starting_with(prefix))
        assert sorted(found) == [tag for tag in tags if unaccented(tag).startswith(unaccented(prefix))]
    assert np.array_equal(lexicon.words_of_texts(texts, lexicon.ids(texts)), word_hashes(texts))


def test_loaded_corpus_takes_writes_and_leaves_its_files_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_LEAST_MAPPED", 1)
    saving.save(Corpus(Video(f"v{n}", "u", n, ["old", f"tag {n}"]) for n in range(20)), tmp_path)
    changed = saving.load(tmp_path)
    changed.put([Video("v0", "u", 0, ["new"])])
    for corpus, counts in ((changed, [19, 1]), (saving.load(tmp_path), [20, 0])):
        assert View(corpus, "z").usage(corpus.lexicon.ids(["old", "new"]))[0].tolist() == counts
