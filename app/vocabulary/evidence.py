"""How strongly a video's keyframes speak for each of some texts."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from app.index.matches import TagMatch
from app.runtime.arrays import Floats, Ints, Mask
from app.vocabulary.background import correction
from app.vocabulary.guard import could_taunt, is_animal

Embed: TypeAlias = Callable[[Sequence[str]], Floats]

PROMPT = "a video of {}."
# Tuned as docs/vocabulary.md says.
BEST_FRAME_WEIGHT = 0.25
SCENE_COSINE = 0.4
SHARE_POWER, SHARE_POWER_STEP = 0.2, 0.05
"""A scene's share of the frames weighs on its tags, and on each later one more."""
EVEN_ODDS = 4.2
STRONG_EVIDENCE = 4.5
SUBJECT_EVIDENCE = 3.5
"""Below this, even the best text of a scene is a guess. Read off 145 thumbnails of 2021."""


class Evidence(NamedTuple):
    scores: Floats
    """For each text, roughly the standard deviations by which a scene beats an ordinary one."""
    keyframes: Ints
    """For each text, the frame that shows it best."""


def embed_prompts(phrases: Sequence[str], embed: Embed) -> Floats:
    return embed([PROMPT.format(phrase) for phrase in phrases])


def over_scenes(
    probes: Floats, frames: Floats, space: str | None, match: Callable[[Evidence], Iterable[TagMatch]]
) -> list[TagMatch]:
    """What `match` makes of each scene's evidence for the rows of `Background.probes`, best first.

    Scenes are weighed apart, since the mean of unlike ones looks like none of them.
    """
    if not len(probes) or not len(frames):
        return []
    kept, centred = correction(space).telling(frames)
    scores = np.ascontiguousarray((probes @ centred.T).T)  # reducing along long rows is much faster
    found: list[TagMatch] = []
    for scene in _scenes(centred):
        own = scores[scene]
        pooled = BEST_FRAME_WEIGHT * own.max(axis=0) + (1 - BEST_FRAME_WEIGHT) * own.mean(axis=0)
        share = len(scene) / len(kept)
        for place, seen in enumerate(match(Evidence(pooled, kept[scene][own.argmax(axis=0)]))):
            weight = share ** min(SHARE_POWER + SHARE_POWER_STEP * place, 1)
            found.append(seen._replace(strength=weight * seen.strength))
    merged: dict[str, TagMatch] = {}
    for seen in _best_first(found):
        if known := merged.get(seen.tag):
            seen = known._replace(strength=1 - (1 - known.strength) * (1 - seen.strength))
        merged[seen.tag] = seen
    return _best_first(merged.values())


def _scenes(centred: Floats) -> list[Ints]:
    """Groups of frames that look alike, wherever they are in the video."""
    if len(centred) < 2:
        return list(np.arange(len(centred))[:, None])
    groups = fcluster(linkage(centred, "average", "cosine"), 1 - SCENE_COSINE, "distance")
    return [np.flatnonzero(groups == group) for group in range(1, groups.max() + 1)]


def _best_first(found: Iterable[TagMatch]) -> list[TagMatch]:
    return sorted(found, key=lambda seen: -seen.strength)


def chance(scores: Floats) -> Floats:
    """Roughly how likely a tag with each score is to fit."""
    chances: Floats = 1 / (1 + np.exp(EVEN_ODDS - scores))
    return chances


def are_safe(tags: Sequence[str], scores: Floats) -> Mask:
    """For a scene's best tags: whether their evidence outweighs the harm of being wrong.

    A taunt needs strong evidence. So do animals, unless one is the subject, as a person may be instead.
    """
    animals, taunts = (np.fromiter(map(is_one, tags), bool) for is_one in (is_animal, could_taunt))
    enough = np.clip(scores.max(initial=0), SUBJECT_EVIDENCE, STRONG_EVIDENCE)
    doubtful = taunts | (animals & (scores[animals].max(initial=0) < enough))
    safe: Mask = (scores >= STRONG_EVIDENCE) | ~doubtful
    return safe


def best(scores: Floats, count: int) -> Ints:
    """The indexes of the highest scores, highest first."""
    top = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return top[np.argsort(-scores[top], kind="stable")]
