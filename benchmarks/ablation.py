"""What each signal earns: the ranker is fitted again without it, and scored on later uploads.

    python benchmarks/ablation.py DATA_DIR...

Each folder is a site into which one log was imported. Leaving a signal out removes its features,
its part of the weighted sum, and the candidates that no other signal supports.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.runtime.settings import Settings
from app.service.models import load_dataset
from app.signals.registry import SIGNALS
from app.storage.site import open_site
from app.training.fitting import Examples, weighted_rounds
from app.training.replay import replay

FITTED, CHECKED = 1_200, 600
GROUPS = {
    "all of the history": ["history", "recent", "own-text", "own-lookalikes", "patterns"],
    "all of the pictures": [
        "own-lookalikes",
        "lookalikes",
        "seen-tags",
        "seen-companions",
        "vocabulary",
        "classifiers",
    ],
}


def rounds_of(folder: Path):
    with open_site(Settings(data_dir=folder)) as site:
        dataset = load_dataset(site, lambda message: None, FITTED + CHECKED)
    older = list(replay(dataset, dataset.uploads[:-CHECKED], 1, thin=True))
    newer = list(replay(dataset, dataset.uploads[-CHECKED:], 2, thin=False))
    rounds = list(weighted_rounds(older + newer))
    fitted = sum(len(upload.rounds) for upload in older)
    return rounds[:fitted], rounds[fitted:]


def without(rounds, signals):
    others = np.array([name not in signals for name in SIGNALS])
    for one, weights in rounds:
        rows = (one.scores[one.kept][:, others] > 0).any(axis=1)
        columns = [at for at, name in enumerate(one.names) if name.partition(".")[0] not in signals]
        names, values = tuple(one.names[at] for at in columns), one.values[rows][:, columns]
        kept = {"kept": one.kept[rows], "importance": one.importance[rows]}
        yield replace(one, scores=one.scores * others, names=names, values=values, **kept), weights


def figures(sites, signals):
    """P@5 on each site, and the mean over the sites of the average precision."""
    fitted = Examples([one for older, _ in sites for one in without(older, signals)])
    trees = fitted.boosted(70, 24, 0.17)
    at_five, average = [], []
    for _, newer in sites:
        checked = Examples(list(without(newer, signals)))
        scores = trees.log_odds(checked.columns)
        at_five.append(np.mean([ranked[:5].sum() / 5 for ranked in checked.hits(scores)]))
        average.append(checked.average_precision(scores))
    return np.array([*at_five, np.mean(average)])


def main() -> None:
    folders = list(map(Path, sys.argv[1:]))
    sites = list(map(rounds_of, folders))
    print("| left out |", " | ".join(folder.name for folder in folders), "| mean of P@1 to P@25 |")
    print("|---" * (len(folders) + 2) + "|")
    whole = figures(sites, [])
    print("| nothing |", " | ".join(f"{value:.3f}" for value in whole), "|")
    for name, signals in ({f"`{name}`": [name] for name in SIGNALS} | GROUPS).items():
        *changes, mean = figures(sites, signals) - whole
        print(f"| {name} |", " | ".join(f"{value:+.3f}" for value in changes), f"| {mean:+.4f} |", flush=True)


if __name__ == "__main__":
    main()
