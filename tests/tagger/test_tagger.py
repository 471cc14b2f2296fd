import numpy as np
import pytest

from app.cache.text import text_setup
from app.corpus.video import Audience, Video
from app.encoders.bert import write_layers
from app.encoders.minilm_convert import checkpoint_tensors
from app.encoders.minilm_files import DEFAULT_TEXT_MODEL, RECIPE, SHARED_LAYERS
from app.encoders.model_cache import checkpoint_of
from app.encoders.session import Session
from app.runtime.settings import Settings
from app.tagger.analysis import analyse
from app.tagger.examples import read_examples
from app.tagger.labelling import labelled_spans
from app.tagger.network import SHIPPED_LAYERS, span_log_odds
from app.training import tagger_texts
from app.training.train import SAMPLE
from app.vocabulary.topic_model import SHIPPED as SHIPPED_TOPICS


@pytest.fixture(scope="module")
def tagger():
    return text_setup(Settings()).tagger


def test_texts_that_mean_the_same_are_close_in_any_language(tagger):
    dog, hund, inu, tax = tagger.encoder.embed(
        ["a sleeping dog", "ein schlafender Hund", "眠っている犬", "income tax"]
    )
    assert min(dog @ hund, dog @ inu) > 0.85
    assert dog @ tax < 0.3


def test_vector_of_a_text_does_not_depend_on_the_others_in_its_batch(tagger):
    texts = ["rye bread", "a long walk along the river", "oak table", ""]
    alone = np.vstack([tagger.encoder.embed([text]) for text in texts])
    assert tagger.encoder.embed(texts) == pytest.approx(alone, abs=1e-3)


def test_layers_in_8_bits_agree_with_float32(tagger, tmp_path):
    tensor = checkpoint_tensors(checkpoint_of(RECIPE, DEFAULT_TEXT_MODEL))
    states = tagger.encoder.shared_states([tagger.encoder.tokens("Repairing a wooden rowing boat").ids])
    outputs = []
    for fast in (False, True):
        write_layers(tensor, range(SHARED_LAYERS, SHARED_LAYERS + 2), tmp_path / f"{fast}.onnx", fast)
        outputs.append(Session(tmp_path / f"{fast}.onnx")(states).ravel())
    assert np.corrcoef(outputs)[0, 1] > 0.995


def test_span_is_scored_by_its_ends_its_mean_and_its_length():
    one = np.ones((1, 1))
    head = {"first": one, "last": 10 * one, "inside": 100 * one, "length": np.array([[0], [1000]])}
    head |= {"output": 2 * one, "bias": -1}
    states = np.array([[9.0], [1], [3], [-50]])
    log_odds = span_log_odds(head, states, np.array([1, 2, 3]), np.array([2, 2, 3]))
    assert log_odds.ravel().tolist() == [2 * (1 + 30 + 200 + 1000) - 1, 2 * (3 + 30 + 300) - 1, -1]


@pytest.mark.parametrize(
    ("text", "tags", "marked"),
    [
        ("Learning F# and .NET", ["f#", ".net", "learn"], ["F#", ".NET"]),
        ("Как почистить трубу", ["труба"], ["трубу"]),
        ("周末在家包饺子", ["饺子"], ["饺子"]),
        ("Oak, ash", ["oak, ash"], []),
    ],
)
def test_spans_that_are_tags_are_marked(tagger, text, tags, marked):
    tokens = tagger.encoder.tokens(text)
    first, last, is_tag = labelled_spans(text, tokens, tags, inflected=True)
    found = [
        text[tokens.offsets[a, 0] : tokens.offsets[b, 1]]
        for a, b in zip(first[is_tag], last[is_tag], strict=True)
    ]
    assert found == marked


@pytest.mark.parametrize("title", ["", "?!", "🎉" * 300, "x" * 200, "ﷺ" * 200, "a\u200b \u0301"])
def test_odd_text_has_chances_between_0_and_1(tagger, title):
    found = analyse(title, title, "en", tagger)
    chances = [mark.chance for mark in found.title.values()] + list(found.topics.values())
    assert all(0 <= chance <= 1 for chance in chances)


def test_tagger_is_not_tuned_on_what_the_ranker_replays_or_on_what_is_not_public():
    videos = [Video(f"v{n}", f"u{n}", n, ["a", "b"], title=f"Oak {n}") for n in range(SAMPLE + 3)]
    videos[1] = videos[1]._replace(audience=Audience.UNSTATED)
    assert [one.text for one in tagger_texts.of_log(videos)] == ["Oak 2", "Oak 0"]
    examples = list(read_examples())
    assert len(list(tagger_texts.of_examples())) + sum(one.is_for_ranker for one in examples) == len(examples)


def test_what_ships_for_text_is_under_25_mb():
    files = [SHIPPED_TOPICS, *(path for path in SHIPPED_LAYERS.parent.rglob("*") if path.is_file())]
    assert sum(path.stat().st_size for path in files) < 25_000_000
