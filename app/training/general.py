"""Fits the general ranker, which must serve any site with any inputs, to the logs of several sites."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.corpus.corpus import Corpus
from app.corpus.video import Audience
from app.fusion.trees import Trees
from app.index.keyframes import KeyframeIndex
from app.index.matches import VideoVectors
from app.runtime.arrays import Floats
from app.runtime.progress import Progress
from app.training.dataset import Dataset
from app.training.fitting import Examples, weighted_rounds
from app.training.replay import Round, replay
from app.training.train import rounds_for, split

SAMPLE = 7_000
"""The newest uploads of each log that are replayed."""
_YOUNG_SITES = ((30, Audience.PUBLIC),) * 6 + ((120, Audience.PUBLIC), (300, Audience.UNSTATED))


def _young_sites(dataset: Dataset) -> Iterator[Dataset]:
    """Stretches of the log, each replayed as a site that starts empty."""
    stop = len(dataset.uploads)
    for size, audience in _YOUNG_SITES:
        stretch = dataset.uploads[max(stop - size, 0) : max(stop, 0)]
        uploads = [upload._replace(video=upload.video._replace(audience=audience)) for upload in stretch]
        stop -= size
        if matcher := dataset.matcher:
            matcher = replace(matcher, keyframe_index=KeyframeIndex(matcher.space))
            matcher.keyframe_index.put(
                VideoVectors(video.id, video.owner, True, video.time, vectors)
                for video, _, vectors, *_ in uploads
                if vectors is not None
            )
        if uploads:
            yield Dataset(Corpus(upload.video for upload in uploads), uploads, matcher)


def rounds_of(dataset: Dataset, processes: int, progress: Progress) -> list[tuple[Round, Floats]]:
    """Leaves out the uploads that a training on this log would check on, so that its check stays fair."""
    whole = replace(dataset, uploads=split(dataset.uploads)[0])
    rounds: list[tuple[Round, Floats]] = []
    for site in (whole, *_young_sites(whole)):
        progress(f"Replaying {len(site.uploads):,} uploads")
        repeats = rounds_for(len(whole.uploads), 2 * SAMPLE) if site is whole else 1
        rounds += weighted_rounds(list(replay(site, site.uploads, repeats, True, processes)))
    return rounds


def fit(rounds: Sequence[tuple[Round, Floats]], threads: int) -> Trees:
    return Examples(rounds, threads).boosted(300, 48, 0.08)
