"""How close both SigLIP towers come to transformers, and what they cost.

    python benchmarks/encoder_fidelity.py FILE_OR_FOLDER… [--texts FILE] [--reference-python PYTHON]

The reference runs in PYTHON, which needs torch, transformers and Pillow but not reeltag.
Exits with 1 if either tower's mean cosine is below the floor.
"""

import argparse
import pickle
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FLOOR = 0.985
TEXTS = [
    *("cat", "Skateboarding", "minecraft speedrun", "c++", "New York", "a photo of a bowl of ramen."),
    *("fußball", "recette de crêpes", "музыка", "हिन्दी गाने", "料理", "먹방", "كرة القدم", "🎸 solo"),
    "a very long title that goes on " * 20,
]


def middle_frames(paths, count):
    """One frame from each of `count` pictures and videos, drawn evenly from `paths`."""
    import av

    for path in paths:
        files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
        for file in random.Random(0).sample(files, min(len(files), count // len(paths))):
            with av.open(file) as container:
                if container.streams.video[0].frames > 1:
                    container.seek((container.duration or 0) // 2)
                yield next(container.decode(video=0)).to_ndarray(format="rgb24")


def timed(embed, items):
    """Vectors, made one at a time, and the median CPU milliseconds for one."""
    vectors, costs = [], []
    for item in items:
        start = time.process_time()
        vectors.append(np.asarray(embed([item]))[0])
        costs.append(time.process_time() - start)
    return np.array(vectors), 1000 * np.median(costs)


def reference(exchange):
    import torch
    from transformers import AutoModel, AutoProcessor

    source, pictures, texts = pickle.loads(exchange.read_bytes())
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    model, processor = AutoModel.from_pretrained(source), AutoProcessor.from_pretrained(source)

    def see(batch):
        return model.vision_model(processor(images=batch, return_tensors="pt").pixel_values).pooler_output

    def read(batch):
        tokens = processor(
            text=batch, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
        )
        return model.text_model(tokens.input_ids).pooler_output

    exchange.write_bytes(pickle.dumps([timed(see, pictures), timed(read, [text.lower() for text in texts])]))


def main():
    from app.encoders.base import unit_rows
    from app.encoders.siglip import DEFAULT_MODEL, SiglipEncoder, SiglipText

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("media", nargs="+", type=Path, help="pictures, videos or folders of them")
    parser.add_argument("--frames", type=int, default=90)
    parser.add_argument("--texts", type=Path, help="one text a line")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--reference-python", default=sys.executable)
    options = parser.parse_args()
    pictures = list(middle_frames(options.media, options.frames))
    texts = options.texts.read_text(encoding="utf-8-sig").splitlines() if options.texts else TEXTS

    ours = timed(SiglipEncoder(options.model).encode, pictures), timed(SiglipText(options.model).embed, texts)
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange")
        exchange.write_bytes(pickle.dumps((options.model, pictures, texts)))
        subprocess.run([options.reference_python, __file__, "--as-reference", exchange], check=True)
        theirs = pickle.loads(exchange.read_bytes())

    print("tower    inputs  mean cosine  lowest  CPU ms  transformers")
    means = []
    for tower, (vectors, cost), (wanted, usual) in zip(("picture", "text"), ours, theirs, strict=True):
        cosines = np.vecdot(vectors, unit_rows(wanted))
        means.append(cosines.mean())
        print(f"{tower:8} {len(cosines):6} {means[-1]:12.4f} {cosines.min():7.4f} {cost:7.0f} {usual:13.0f}")
    return int(not all(mean >= FLOOR for mean in means))


if __name__ == "__main__":
    sys.exit(reference(Path(sys.argv[2])) if sys.argv[1:2] == ["--as-reference"] else main())
