import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from app.encoders import convert, graph
from app.encoders.session import Session
from app.encoders.siglip import SiglipEncoder, SiglipText, prepare
from app.encoders.siglip_files import DEFAULT_MODEL, RECIPE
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


@pytest.mark.parametrize("name", ["vision.weights", "tokens.npy", "model.json", "checksums.json"])
@pytest.mark.parametrize("harm", ["zeros", "cut", "gone"])
def test_a_damaged_cache_is_rebuilt(checkpoint, monkeypatch, name, harm):
    def here(command, **_):
        convert.convert(*map(Path, command[-2:]))
        return subprocess.CompletedProcess(command, 0)

    def vectors():
        return [SiglipEncoder(str(checkpoint)).encode([scene(1)]), SiglipText(str(checkpoint)).embed(["cat"])]

    monkeypatch.setattr(subprocess, "run", here)
    before, path = vectors(), prepare(str(checkpoint)).folder / name
    half = (whole := path.read_bytes())[: len(whole) // 2]
    path.unlink()
    if harm != "gone":
        path.write_bytes(half.ljust(len(whole), b"\0") if harm == "zeros" else half)
    assert np.array_equal(vectors(), before)
    assert path.read_bytes() == whole


@pytest.fixture
def hub(checkpoint):
    """A stand-in that serves the checkpoint, and notes each request's path and user agent."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append((self.path, self.headers["User-Agent"]))
            path = checkpoint / self.path.rpartition("/")[2]
            content = path.read_bytes() if path.is_file() else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", RECIPE.revisions[DEFAULT_MODEL])
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_hub_is_asked_for_the_pinned_files_alone_and_again_only_after_damage(hub, checkpoint, tmp_path):
    def requests_of_a_start():
        hub.asked.clear()
        kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "home")}
        environment = kept | places | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        start = "from app.encoders.siglip_files import prepare; prepare()"
        subprocess.run([sys.executable, "-c", start], env=environment, check=True)
        assert not any("agent/" in agent or "torch/" in agent for _, agent in hub.asked)
        return {path for path, _ in hub.asked}

    pinned = f"/{DEFAULT_MODEL}/resolve/{RECIPE.revisions[DEFAULT_MODEL]}"
    assert requests_of_a_start() == {f"{pinned}/{name}" for name in RECIPE.files}
    assert requests_of_a_start() == set()
    [download] = (path for path in tmp_path.rglob("model.safetensors") if path.is_symlink())
    for path in (download, *tmp_path.rglob("model.json")):
        path.write_bytes(bytes(path.stat().st_size))
    assert requests_of_a_start() == {f"{pinned}/model.safetensors"}
    assert download.read_bytes() == (checkpoint / "model.safetensors").read_bytes()


def test_a_failed_download_names_the_alternatives(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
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
