"""What an extractor is given of an upload."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from app.encoders.base import Encoder
from app.extractors.results import Results
from app.index.matches import VisualMatches
from app.language.passages import Passage
from app.media.keyframe import Keyframe
from app.records import Form

T = TypeVar("T")


@dataclass(frozen=True)
class Inputs:
    form: Form = field(default_factory=Form)
    """The text of the form, or of the stored video."""
    results: Results = field(default_factory=Results)
    """For a slow extractor: of the quick ones, and of the slow ones before it in the registry."""

    # For an extractor that reads the file
    paths: Sequence[Path] = ()
    """One media file, or several pictures. They are untrusted, so only `decode` opens them."""
    decode: Callable[..., Iterator[Any]] = lambda *_: iter(())
    """`Decoder.run`: what a generator, named as "module:function", yields in a killable subprocess."""
    keyframes: Iterable[Keyframe] = ()
    """A quick extractor gets each as soon as it is decoded, which is not in time order."""
    lanes: Executor | None = None
    encoder: Encoder | None = None
    """For a quick extractor: the site's picture encoder, if it has one yet."""

    # For an extractor that reads the form
    visual: VisualMatches = field(default_factory=VisualMatches)
    recent_tags: Sequence[str] = ()
    """Of the uploader's own latest videos, newest first."""
    passages: Sequence[Passage] = ()
    """What is said, and what the screen shows in writing."""
    terms: Sequence[str] = ()
    """Of the operator's vocabulary, likeliest first."""
    limited: Callable[[str, Callable[[], bytes]], bytes] = lambda digest, call: call()
    """Makes a call to the language model within the site's limits, unless one had the same digest."""

    def map_keyframes(self, function: Callable[[Keyframe], T]) -> list[T]:
        """In time order. For a quick extractor this runs on every core, while the next ones are decoded."""

        def timed(keyframe: Keyframe) -> tuple[float, T]:
            return keyframe.seconds or 0, function(keyframe)

        found = (self.lanes.map if self.lanes else map)(timed, self.keyframes)
        return [value for _, value in sorted(found, key=lambda pair: pair[0])]
