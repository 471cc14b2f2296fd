"""A site's own tags, matched to keyframes by their text vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.index.matches import TagMatch
from app.runtime.arrays import Floats
from app.vocabulary.background import background, correction
from app.vocabulary.evidence import Embed, Evidence, are_safe, best, chance, embed_prompts, over_scenes


def tag_vectors(tags: Sequence[str], embed: Embed, space: str | None = None) -> Floats:
    """A row for each tag with its bias correction folded in, so not of unit length.

    A row depends on its tag alone: rows may be stored one by one and stacked in any order.
    `space` names the encoder, here and in `match_tags`, unless it is the default model.
    """
    if not tags:
        return np.empty((0, len(background().text)), np.float32)
    return correction(space).probes(embed_prompts(tags, embed))


def match_tags(
    tags: Sequence[str],
    tag_vectors: Floats,
    frame_vectors: Floats,
    limit: int = 200,
    space: str | None = None,
) -> list[TagMatch]:
    """The tags that one video's keyframes support most, best first."""

    def match(evidence: Evidence) -> Iterator[TagMatch]:
        top = best(evidence.scores, limit)
        top = top[are_safe([tags[index] for index in top], evidence.scores[top])]
        names = (tags[index] for index in top.tolist())
        return map(TagMatch, names, chance(evidence.scores[top]).tolist(), evidence.keyframes[top].tolist())

    return over_scenes(tag_vectors, frame_vectors, space, match)[:limit]
