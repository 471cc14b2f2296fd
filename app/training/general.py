"""Fits the general ranker, which must serve any site with any inputs, to the logs of several sites.

Most uploads on a small site are first ones, and ordinary. So beside each log as it was, its uploads are
replayed on young and on empty sites, and the model-written examples on all three.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.corpus.corpus import Corpus
from app.corpus.video import Audience, Video
from app.fusion.trees import Trees
from app.index.keyframes import KeyframeIndex
from app.index.matches import VideoVectors
from app.runtime.arrays import Floats
from app.runtime.progress import Progress
from app.signals.query import TextSetup
from app.tagger.examples import read_examples
from app.training.dataset import Dataset, Upload
from app.training.fitting import Examples, weighted_rounds
from app.training.replay import Round, replay
from app.training.train import rounds_for, split

Rounds = list[tuple[Round, Floats]]

_YOUNG_SITES = ((30, Audience.PUBLIC),) * 4 + ((120, Audience.PUBLIC), (200, Audience.UNSTATED))
_FIRST_UPLOADS = 700
"""Of each log, on an empty site. A log with fewer weighs as much, up to a point."""
_FIRST_UPLOAD_WEIGHT, _MOST_WEIGHT = 2, 5
_EXAMPLES_ON_A_LOG = 150
_WITHOUT_TAGGER = 6
"""One in so many first uploads is replayed without the tagger too."""
_LATER = 1e12


def _site_of(dataset: Dataset, published: Sequence[Upload], uploads: Sequence[Upload]) -> Dataset:
    """A site that holds only the `published` uploads."""
    if matcher := dataset.matcher:
        matcher = replace(matcher, keyframe_index=KeyframeIndex(matcher.space))
        matcher.keyframe_index.put(
            VideoVectors(video.id, video.owner, True, video.time, vectors)
            for video, _, vectors, *_ in published
            if vectors is not None
        )
    return Dataset(Corpus(upload.video for upload in published), uploads, matcher, text=dataset.text)


def _young_sites(dataset: Dataset) -> Iterator[Dataset]:
    """Stretches of the log, each replayed as a site that starts empty."""
    stop = len(dataset.uploads)
    for size, audience in _YOUNG_SITES:
        stretch = dataset.uploads[max(stop - size, 0) : max(stop, 0)]
        uploads = [upload._replace(video=upload.video._replace(audience=audience)) for upload in stretch]
        stop -= size
        if uploads:
            yield _site_of(dataset, uploads, uploads)


def _replayed(site: Dataset, repeats: int, weight: float, processes: int) -> Rounds:
    rounds = weighted_rounds(list(replay(site, site.uploads, repeats, True, processes)))
    return [(replace(one, importance=one.importance * weight), weights) for one, weights in rounds]


def _first_uploads(dataset: Dataset, processes: int) -> Rounds:
    latest = list({upload.video.owner: upload for upload in dataset.uploads}.values())[-_FIRST_UPLOADS:]
    empty = _site_of(dataset, [], sorted(latest, key=lambda upload: upload.video.time))
    degraded = replace(empty, uploads=empty.uploads[::_WITHOUT_TAGGER], text=empty.text._replace(tagger=None))
    weight = min(_FIRST_UPLOAD_WEIGHT * _FIRST_UPLOADS / len(latest), _MOST_WEIGHT)
    return _replayed(empty, 2, weight / 2, processes) + _replayed(degraded, 1, weight, processes)


def _examples() -> list[Upload]:
    """Each by an uploader of its own, later than any log, and with the languages mixed."""
    kept = sorted((one for one in read_examples() if one.is_for_ranker), key=lambda one: one.title[::-1][1:])
    return [
        Upload(
            Video(f"example {at}", f"example {at}", _LATER + at, tags, Audience.PUBLIC, title, description)
        )
        for at, (title, description, tags, _) in enumerate(kept)
    ]


def rounds_of_examples(text: TextSetup, processes: int) -> Rounds:
    examples = Dataset(Corpus([]), _examples(), text=text)
    young = [one for site in _young_sites(examples) for one in _replayed(site, 1, 1, processes)]
    return _first_uploads(examples, processes) + young


def rounds_of(dataset: Dataset, processes: int, progress: Progress) -> Rounds:
    """Leaves out the uploads that a training on this log would check on, so that its check stays fair."""
    whole = replace(dataset, uploads=split(dataset.uploads)[0])
    progress(f"Replaying {len(whole.uploads):,} uploads")
    rounds = _replayed(whole, rounds_for(len(whole.uploads)), 1, processes)
    progress("Replaying them on young and empty sites")
    for site in _young_sites(whole):
        rounds += _replayed(site, 1, 1, processes)
    examples = _examples()
    newcomers = examples[len(rounds) % len(examples) :][:_EXAMPLES_ON_A_LOG]
    return (
        rounds
        + _first_uploads(whole, processes)
        + _replayed(replace(whole, uploads=newcomers), 1, 1, processes)
    )


def fit(rounds: Sequence[tuple[Round, Floats]], threads: int) -> Trees:
    return Examples(rounds, threads).boosted(300, 48, 0.08)
