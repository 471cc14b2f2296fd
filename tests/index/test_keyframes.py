import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from app.encoders.base import Space, unit_rows
from app.index import keyframes as module
from app.index.keyframes import KeyframeIndex, VideoVectors

PLANE = Space("siglip:plane", 2)
WIDE = Space("siglip:wide", 300)
EAST = np.array([[1.0, 0.0]])


def facing(video_id, *degrees, owner="ann", shared=True, time=0.0):
    angles = np.radians(degrees)
    return VideoVectors(video_id, owner, shared, time, np.column_stack([np.cos(angles), np.sin(angles)]))


def holding(videos, space=PLANE):
    keyframe_index = KeyframeIndex(space)
    keyframe_index.put(videos)
    return keyframe_index


def ids(matches):
    return [match.video_id for match in matches]


def cloud(count, seed):
    """Unit vectors whose spread falls off from one axis to the next, as an encoder's does."""
    return unit_rows(np.random.default_rng(seed).normal(size=(count, 300)) / np.arange(1, 301) ** 0.6)


def crowd(count, seed=0, shared=True):
    return [
        VideoVectors(f"{seed}-{n}", "ann", shared, n, row[None]) for n, row in enumerate(cloud(count, seed))
    ]


def recall(keyframe_index, videos):
    queries, stored = cloud(20, seed=99), np.vstack([video.vectors for video in videos])
    truth = [{videos[row].video_id for row in rows[:50]} for rows in np.argsort(-queries @ stored.T)]
    found = keyframe_index.search(queries, "bob")[0]
    return (
        np.mean([len(best & set(ids(matches[:50]))) for best, matches in zip(truth, found, strict=True)]) / 50
    )


@pytest.fixture
def early_index(monkeypatch):
    monkeypatch.setattr(module, "EXACT_NUMBERS", 500 * WIDE.dimensions)


@pytest.fixture
def indexed(early_index):
    keyframe_index = holding(crowd(2000), WIDE)
    keyframe_index.update_index()
    assert len(keyframe_index._index) == 2000
    return keyframe_index


def test_site_lists_keyframes_and_own_lists_videos():
    [site], [own] = holding([facing("a", 60, 0), facing("b", 90), facing("c", 30, owner="bob")]).search(
        EAST, "ann"
    )
    assert ids(site) == ["a", "c", "a", "b"]
    assert [match.distance for match in site] == pytest.approx([0, 1 - 3**0.5 / 2, 0.5, 1], abs=1e-4)
    assert own == [("a", pytest.approx(0, abs=1e-4)), ("b", pytest.approx(1))]


def test_empty_keyframe_index_and_empty_query_find_nothing():
    assert (
        KeyframeIndex(PLANE).search(EAST, "ann")
        == KeyframeIndex(PLANE).search(EAST, "ann", before=1)
        == ([[]], [[]])
    )
    assert holding([facing("a", 0)]).search(np.empty((0, 2)), "ann") == ([], [])


@pytest.mark.parametrize("before", [None, 1])
def test_private_video_is_seen_by_its_owner_alone(before):
    keyframe_index = holding([facing("a", 0), facing("a", 0, shared=False)])
    assert keyframe_index.search(EAST, "bob", before=before) == ([[]], [[]])
    assert keyframe_index.search(EAST, "ann", before=before) == ([[]], [[("a", 0)]])


def test_put_replaces_vectors_and_owner():
    keyframe_index = holding(
        [facing("a", 0, 10), facing("a", 90), facing("a", 90, owner="bob"), facing("b", 0), facing("b")]
    )
    assert keyframe_index.search(EAST, "ann") == ([[("a", 1)]], [[]])
    assert len(keyframe_index) == 1


def test_exclude_and_before_apply_to_both_lists():
    keyframe_index = holding([facing(name, 0, time=time) for time, name in enumerate("abcd")])
    [site], [own] = keyframe_index.search(EAST, "ann", exclude="a", before=3)
    assert ids(site) == ids(own) == ["b", "c"]
    keyframe_index.remove(["b", "unknown"])
    assert ids(keyframe_index.search(EAST, "ann", before=3)[0][0]) == ["a", "c"]


def test_own_search_covers_the_newest_500_videos():
    keyframe_index = holding(facing(f"{n:03}", 0, time=n) for n in range(600))
    assert ids(keyframe_index.search(EAST, "ann", exclude="599")[1][0]) == [f"{n:03}" for n in range(99, 599)]


def test_ties_break_by_id_whatever_the_order_of_insertion():
    vector, query = cloud(2, seed=0)[:, None]
    videos = [VideoVectors(f"{n:03}", "ann", True, 0, vector) for n in range(303)]
    found = holding(videos, WIDE).search(query, "ann")
    assert found == holding(videos[::-1], WIDE).search(query, "ann")
    assert ids(found[0][0]) == [f"{n:03}" for n in range(100)]


@pytest.mark.parametrize("vectors", [np.ones((1, 3)) / 2, np.array([[np.nan, 0]]), np.array([[3.0, 0]])])
def test_vectors_of_another_kind_are_refused(vectors):
    with pytest.raises(ValueError, match="unit vectors"):
        holding([VideoVectors("a", "ann", True, 0, vectors)])


def test_replay_reads_the_newest_keyframes_and_builds_no_index(early_index, monkeypatch):
    monkeypatch.setattr(module, "REPLAY_NUMBERS", 3 * WIDE.dimensions)
    keyframe_index = holding(crowd(600), WIDE)
    assert set(ids(keyframe_index.search(cloud(1, 1), "bob", before=10)[0][0])) == {"0-7", "0-8", "0-9"}
    assert keyframe_index._index is None and not keyframe_index._indexing.locked()


def test_a_search_starts_the_index_and_is_exact_meanwhile(early_index):
    keyframe_index = holding(crowd(600), WIDE)
    assert recall(keyframe_index, crowd(600)) == 1
    [builder] = [thread for thread in threading.enumerate() if thread.name == "keyframe-index"]
    builder.join()
    assert len(keyframe_index._index) == 600


def test_index_agrees_with_exact_search_through_churn(indexed):
    assert recall(indexed, crowd(2000)) >= 0.95
    indexed.remove(video.video_id for video in crowd(700))
    indexed.put(crowd(900, seed=1))
    indexed.update_index()
    assert len(indexed._index) == 2200
    assert recall(indexed, crowd(2000)[700:] + crowd(900, seed=1)) >= 0.95


def test_writes_show_at_once_beside_the_index(indexed):
    query = crowd(1)[0].vectors
    indexed.put([VideoVectors("new", "ann", True, 0, query), VideoVectors("0-0", "ann", False, 0, query)])
    found = ids(indexed.search(query, "bob")[0][0])
    assert found[0] == "new" and "0-0" not in found
    assert "new" not in ids(indexed.search(query, "bob", exclude="new")[0][0])


def test_private_videos_change_nobody_elses_result(indexed):
    other = holding(crowd(900, seed=1, shared=False) + crowd(2000), WIDE)
    other.update_index()
    assert np.array_equal(other._index._axes, indexed._index._axes)
    assert other.search(cloud(5, 2), "bob") == indexed.search(cloud(5, 2), "bob")


@pytest.mark.parametrize("left", [0, 30, 800])
def test_index_is_rebuilt_or_dropped_when_most_videos_go(indexed, left):
    indexed.remove(video.video_id for video in crowd(2000)[left:])
    assert len(indexed.search(cloud(1, 1), "bob")[0][0]) == min(left, 100)
    indexed.update_index()
    assert indexed._index._graph.element_count == left if left > 500 else indexed._index is None


def test_threads_write_search_and_index_at_once(early_index):
    keyframe_index = KeyframeIndex(WIDE)

    def work(seed):
        for video in crowd(600, seed)[::-1]:
            keyframe_index.put([video])
            if video.time % 20 == 0:
                keyframe_index.remove([video.video_id])
                assert video.video_id not in ids(keyframe_index.search(video.vectors, "bob")[0][0])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    keyframe_index.update_index()
    assert (
        recall(keyframe_index, [video for seed in range(4) for video in crowd(600, seed) if video.time % 20])
        >= 0.95
    )


def test_loaded_keyframe_index_answers_alike_and_takes_writes(indexed, tmp_path):
    indexed.remove(["0-1"])
    indexed.put(crowd(10, seed=1))
    indexed.save(tmp_path)
    loaded = KeyframeIndex.load(tmp_path, WIDE)
    assert loaded.search(cloud(5, 2), "ann") == indexed.search(cloud(5, 2), "ann")
    loaded.put(crowd(500, seed=3))
    loaded.update_index()
    assert recall(loaded, crowd(1) + crowd(2000)[2:] + crowd(10, seed=1) + crowd(500, seed=3)) >= 0.95


def test_empty_keyframe_index_can_be_saved(tmp_path):
    KeyframeIndex(PLANE).save(tmp_path)
    loaded = KeyframeIndex.load(tmp_path, PLANE)
    loaded.put([facing("a", 0)])
    assert loaded.search(EAST, "bob") == ([[("a", 0)]], [[]])


def test_saved_keyframe_index_holds_nothing_of_a_removed_video(indexed, tmp_path):
    def saved():
        indexed.save(tmp_path)
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    indexed.put([VideoVectors("secret-id", "secret-owner", True, 0, cloud(1, 5))])
    indexed.update_index()
    [row] = indexed._store.videos["secret-id"].rows
    vectors = indexed._store._matrix[row], indexed._index._graph.get_items([row])
    traces = [b"secret-id", b"secret-owner", *(vector.tobytes() for vector in vectors)]
    assert all(trace in saved() for trace in traces)
    indexed.remove(["secret-id"])
    assert not any(trace in saved() for trace in traces)


def test_keyframe_index_of_another_space_is_refused(indexed, tmp_path):
    indexed.save(tmp_path)
    with pytest.raises(ValueError, match="siglip:other"):
        KeyframeIndex.load(tmp_path, Space("siglip:other", 300))
