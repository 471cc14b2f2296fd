"""A site's own tags, matched to keyframes by their text vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from app.arrays import Floats
from app.gallery.sighting import Seen


def tag_vectors(tags: Sequence[str], embed: Callable[[Sequence[str]], Floats]) -> Floats:
    return embed([f"a video of {tag}." for tag in tags])


def match_tags(tags: Sequence[str], tag_vectors: Floats, frame_vectors: Floats, limit: int = 200) -> list[Seen]:
    if not len(tags) or not len(frame_vectors):
        return []
    scores = tag_vectors @ frame_vectors.T
    pooled = scores.mean(axis=1)
    return [Seen(tags[i], float(pooled[i].clip(0, 1)), int(scores[i].argmax())) for i in np.argsort(-pooled)[:limit]]
