import shutil
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from app.encoders import convert, graph
from app.encoders.session import Session
from app.encoders.siglip import SiglipEncoder, SiglipText, prepare
from app.errors import Unavailable
from tests.clips import scene

pytestmark = pytest.mark.usefixtures("cache")


def test_a_folder_of_any_size_of_model_is_converted_once(checkpoint, cache):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(prepare, [str(checkpoint)] * 2)
    assert first == second
    assert SiglipEncoder(str(checkpoint)).encode([scene(1)]).shape == (1, 64)
    assert SiglipText(str(checkpoint)).embed(["cat", "dog " * 50, ""]).shape == (3, 64)
    assert [path for path in cache.iterdir() if path.is_dir()] == [first.folder]


def test_the_space_is_named_by_the_weights_and_not_by_their_place(checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    space = prepare(str(checkpoint)).space
    assert prepare(str(copy)).space == space
    tensors = load_file(checkpoint / "model.safetensors")
    save_file({name: 2 * tensor for name, tensor in tensors.items()}, copy / "model.safetensors")
    assert prepare(str(copy)).space != space


def test_the_hub_is_asked_only_the_first_time(checkpoint, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, name: checkpoint / name)
    first = prepare("tests/tiny")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    assert prepare("tests/tiny") == first


def test_a_failed_download_names_the_alternatives(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(Unavailable, match=r"tests/tiny.*REELTAG_MODEL.*REELTAG_ENCODER=visual-words"):
        prepare("tests/tiny")


def test_an_incomplete_folder_is_told_what_it_lacks(checkpoint):
    (checkpoint / "tokenizer.model").unlink()
    with pytest.raises(Unavailable, match=r"lacks tokenizer\.model"):
        prepare(str(checkpoint))


def test_a_damaged_checkpoint_leaves_nothing_in_the_cache(checkpoint, cache):
    (checkpoint / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(Unavailable, match="could not be converted"):
        prepare(str(checkpoint))
    assert not any(path.is_dir() for path in cache.iterdir())


@pytest.mark.parametrize("broken", [False, True])
def test_float32_takes_over_where_8_bit_products_go_wrong(checkpoint, tmp_path, monkeypatch, broken):
    if broken:
        monkeypatch.setattr(graph, "NORMAL_RANGE", 0.01)
        monkeypatch.setattr(
            graph, "round_weights", lambda w: (np.ones(w.shape, np.int8), np.ones(w.shape[1]))
        )
    pixels, source = scene(1, size=(32, 32)), convert.Checkpoint(checkpoint)
    source.write_graph("vision", tmp_path / "exact.onnx", fast=False)
    source.write_checked_graph("vision", tmp_path / "chosen.onnx", pixels[None])
    exact, chosen = (Session(tmp_path / f"{name}.onnx")(pixels) for name in ("exact", "chosen"))
    assert np.array_equal(chosen, exact) == broken
