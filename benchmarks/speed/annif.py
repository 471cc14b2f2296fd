"""Annif's Omikuji Bonsai, which learns tags from text: the baseline for training."""

import subprocess
from pathlib import Path

from app.language.tags import distinct
from benchmarks.speed.generated import rows_of
from benchmarks.speed.timing import row, seconds

PROJECT = """[bonsai]
name=Bonsai
language=en
backend=omikuji
analyzer=simple
vocab=tags
cluster_balanced=False
cluster_k=100
max_depth=3
"""


def annif_seconds(annif: Path, train: Path, test: Path, folder: Path) -> float:
    """To train, and to predict for the test file. Loading the tags beforehand is not counted."""
    folder.mkdir()
    uris: dict[str, str] = {}
    for log in (train, test):
        lines = []
        for video in rows_of(log):
            tags = distinct(video["tags"])
            if log == train:
                uris |= {tag: f"<tag:{len(uris) + at}>" for at, tag in enumerate(tags.keys() - uris.keys())}
            text = " ".join(f"{video['title']} {video.get('description', '')}".split())
            lines.append(f"{text}\t{' '.join(uris[tag] for tag in tags if tag in uris)}\n")
        (folder / f"{'train' if log == train else 'test'}.tsv").write_text("".join(lines), "utf-8")
    (folder / "tags.tsv").write_text("".join(f"{uri}\t{tag}\n" for tag, uri in uris.items()), "utf-8")
    (folder / "projects.cfg").write_text(PROJECT)

    def step(command: str) -> float:
        return seconds(
            lambda: subprocess.run([annif, *command.split()], cwd=folder, check=True, capture_output=True)
        )

    steps = {
        "vocabulary": step("load-vocab --language en tags tags.tsv"),
        "training": step("train bonsai train.tsv"),
        "predictions": step("eval --metric Precision@5 bonsai test.tsv"),
    }
    row("Annif's steps", ", ".join(f"{name} {took:.0f} s" for name, took in steps.items()))
    return steps["training"] + steps["predictions"]
