"""Which uploads the tagger is tuned on."""

from collections import Counter
from collections.abc import Iterator, Sequence

from app.corpus.video import Audience, Video
from app.language.cleaning import clean_description, clean_title
from app.tagger.examples import read_examples
from app.tagger.labelling import TaggedText
from app.tagger.network import tagger_input
from app.training.train import SAMPLE

_LEAST_TAGS = 2
_TITLES_EACH, _DESCRIPTIONS_EACH = 1, 4
"""Of one uploader, lest it learn their habits. Few logs have descriptions."""


def _text(title: str, description: str) -> str:
    return tagger_input(clean_title(title), clean_description(description))


def of_log(videos: Sequence[Video]) -> Iterator[TaggedText]:
    """`videos` are oldest first. The newest are left out: the ranker is fitted and checked on those."""
    taken: Counter[str] = Counter()
    for video in reversed(videos[:-SAMPLE]):
        most = _DESCRIPTIONS_EACH if video.description else _TITLES_EACH
        if video.audience == Audience.PUBLIC and len(video.tags) >= _LEAST_TAGS and taken[video.owner] < most:
            taken[video.owner] += 1
            yield TaggedText(_text(video.title, video.description), video.tags, careful=False)


def of_examples() -> Iterator[TaggedText]:
    for example in read_examples():
        if not example.is_for_ranker:
            yield TaggedText(_text(example.title, example.description), example.tags, careful=True)
