"""The tags that the signals propose, with every signal's score for each."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from app.fusion.merged import chosen_tags, with_preferred_tags
from app.fusion.others_tags import may_offer
from app.runtime.arrays import Floats, Ints
from app.signals.query import Query, Scored, once
from app.signals.reasons import Reason
from app.signals.registry import SIGNALS

_SIGNALS = [registered.signal for registered in SIGNALS.values()]


@dataclass(frozen=True)
class Candidates:
    """Tables have a row for each tag and a column for each of `SIGNALS`."""

    tags: list[str]
    ids: Ints
    outputs: list[Scored]
    positions: Ints
    """Where each signal ranks the tag, or −1."""
    scores: Floats

    def reasons(self, at: int, weights: Floats) -> list[Reason]:
        """The evidence of the signals that add most to the tag's weighted sum."""
        shares = self.scores[at] * (weights + 0.02)
        found: dict[str, Reason] = {}
        for signal in np.argsort(-shares, kind="stable")[:3]:
            if self.positions[at, signal] >= 0 and shares[signal] >= 0.3 * shares.max():
                for reason in self.outputs[signal].reasons(self.positions[at, signal]):
                    found.setdefault(reason.text.partition(" on ")[0] or reason.text, reason)
        return list(found.values())


@once
def candidates(query: Query) -> Candidates:
    outputs = [with_preferred_tags(query, signal(query)) for signal in _SIGNALS]
    row_of = dict.fromkeys(chosen_tags(query), -1)
    chosen = len(row_of)
    for registered, output in zip(SIGNALS.values(), outputs, strict=True):
        for tag in output.tags[: registered.proposes + chosen]:
            row_of.setdefault(tag, len(row_of) - chosen)
    tags = list(row_of)[chosen:]

    positions = np.full((len(tags) + 1, len(outputs)), -1)  # the spare row takes all other tags
    scores = np.zeros(positions.shape, np.float32)
    for column, output in enumerate(outputs):
        if output.tags:
            rows = np.fromiter(map(row_of.get, output.tags, repeat(-1)), np.int64)
            positions[rows, column] = np.arange(len(rows))
            scores[rows, column] = output.scores
    ids = query.view.lexicon.ids(tags)
    kept = np.flatnonzero(may_offer(query, tags, ids, positions[:-1] >= 0, scores[:-1]))
    return Candidates([tags[at] for at in kept.tolist()], ids[kept], outputs, positions[kept], scores[kept])
