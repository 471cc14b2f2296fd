"""Equal-error rates of the tag classifiers, on the default features and on the paper's descriptor.

    python -m benchmarks.classifiers CACHE SOURCE...

A source is a log in the import format with media, or a folder with a subfolder for each class.
"""

import argparse
import time
from pathlib import Path
from statistics import mean

import av
import cv2
import numpy as np

from app.classifiers.fitting import TrainingSet
from app.classifiers.learners import Linear, Stumps
from app.classifiers.modalities import Example, Modality
from app.descriptor import codebook
from app.descriptor.extraction import describe
from benchmarks.media_sets import examples, labelled

TRIED = [
    (Modality.PICTURES, Linear),
    (Modality.SOUND, Linear),
    (Modality.BOTH, Linear),
    (Modality.PICTURES, Stumps),
    (Modality.SOUND, Stumps),
    (Modality.DESCRIPTOR, Stumps),
]


def shuffled(found: list[Example], seed: int) -> list[Example]:
    order = np.random.default_rng(seed).permutation(len(found))
    return [Example(example.video, found[at].feature_set) for example, at in zip(found, order, strict=True)]


def frames_a_second(paths: list[Path]) -> float:
    """Of the descriptor, by CPU time on one thread, with decoding and sound."""
    frames, learned = 0, codebook.learn([])
    for path in paths:
        with av.open(str(path)) as container:
            frames += sum(stream.frames for stream in container.streams.video)
    began = time.process_time()
    for path in paths:
        list(describe([path], learned))
    return frames / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--shuffles", type=int, default=5)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    print("| source | features | learner | kept | mean error | kept when shuffled | CPU s |")
    for source in arguments.sources:
        videos = labelled(source)
        for modality, learner in TRIED:
            found = examples(videos, arguments.cache, descriptors=modality == Modality.DESCRIPTOR)
            began = time.process_time()
            kept, errors = TrainingSet(found).fit(modality, learner=learner)
            seconds = time.process_time() - began
            if errors:
                controls = (TrainingSet(shuffled(found, seed)) for seed in range(arguments.shuffles))
                by_chance = mean(
                    len(training_set.fit(modality, learner=learner).kept) for training_set in controls
                )
                figures = f"{len(kept)} of {len(errors)} | {mean(errors.values()):.3f} | {by_chance:.1f}"
                print(
                    f"| {source.name} | {modality} | {learner.__name__} | {figures} | {seconds:.1f} |",
                    flush=True,
                )
        if clips := [path for _, path in videos if path.suffix == ".mp4"][::10]:
            print(f"{source.name}: the descriptor reads {frames_a_second(clips):.0f} frames a CPU second")


if __name__ == "__main__":
    main()
