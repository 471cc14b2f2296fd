"""A corpus on disk. Its arrays are mapped when it is loaded, so they cost memory only as they are read."""

import json
import mmap
import pickle
from pathlib import Path
from zlib import crc32

from app.corpus.corpus import Corpus

_HERE = Path(__file__).parent
_CODE = [*sorted(_HERE.glob("*.py")), _HERE.parent / "tags.py", _HERE.parent / "text.py"]
LAYOUT = crc32(b"".join(map(Path.read_bytes, _CODE)))
"""Changes with the code that decides what is saved, since other code would load that and then misread it."""
_ALIGNMENT = 64


def save(corpus: Corpus, folder: Path) -> None:
    buffers: list[pickle.PickleBuffer] = []
    with (folder / "corpus.pickle").open("wb") as file:
        pickle.dump(corpus, file, protocol=5, buffer_callback=buffers.append)
    spans = []
    with (folder / "arrays.bin").open("wb") as file:
        for buffer in buffers:
            file.write(bytes(_ALIGNMENT - file.tell() % _ALIGNMENT))
            spans.append((file.tell(), file.write(buffer)))
    (folder / "spans.json").write_text(json.dumps(spans))


def load(folder: Path) -> Corpus:
    with (folder / "arrays.bin").open("rb") as file:
        arrays = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    spans = json.loads((folder / "spans.json").read_text())
    with (folder / "corpus.pickle").open("rb") as file:
        corpus: Corpus = pickle.load(file, buffers=(arrays[start : start + size] for start, size in spans))
    return corpus
