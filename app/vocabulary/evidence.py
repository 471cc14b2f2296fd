"""How strongly a video's keyframes speak for each of some texts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from app.arrays import Floats, Ints
from app.vocabulary.background import correction
from app.vocabulary.guard import could_taunt

Embed: TypeAlias = Callable[[Sequence[str]], Floats]

PROMPT = "a video of {}."
# Tuned as docs/vocabulary.md says.
BEST_FRAME_WEIGHT = 0.25
EVEN_ODDS = 4.2
TAUNT_EVIDENCE = 4.5


class Evidence(NamedTuple):
    scores: Floats
    """For each text, roughly the standard deviations by which this video beats an ordinary one."""
    keyframes: Ints
    """For each text, the frame that shows it best."""


def embed_prompts(phrases: Sequence[str], embed: Embed) -> Floats:
    return embed([PROMPT.format(phrase) for phrase in phrases])


def weigh(probes: Floats, frames: Floats, space: str | None) -> Evidence | None:
    """The evidence for each row of `Background.probes`; None if no frame shows anything."""
    if not len(probes) or not len(frames):
        return None
    kept, centred = correction(space).telling(frames)
    if not len(kept):
        return None
    scores = np.ascontiguousarray((probes @ centred.T).T)  # reducing along long rows is much faster
    pooled = BEST_FRAME_WEIGHT * scores.max(axis=0) + (1 - BEST_FRAME_WEIGHT) * scores.mean(axis=0)
    return Evidence(pooled, kept[scores.argmax(axis=0)])


def chance(scores: Floats) -> Floats:
    """Roughly how likely a tag with each score is to fit."""
    chances: Floats = 1 / (1 + np.exp(EVEN_ODDS - scores))
    return chances


def is_safe(tag: str, score: float) -> bool:
    """Whether this much evidence outweighs the harm of being wrong."""
    return score >= TAUNT_EVIDENCE or not could_taunt(tag)


def best(scores: Floats, count: int) -> Ints:
    """The indexes of the highest scores, highest first."""
    top = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return top[np.argsort(-scores[top], kind="stable")]
