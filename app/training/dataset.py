"""A site's uploads, ready to be suggested for again as on the day they were made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.categories.recogniser import Recognisers
from app.classifiers.modalities import FeatureSet
from app.corpus.corpus import Corpus
from app.corpus.video import Video
from app.corpus.view import View
from app.extractors.results import Results
from app.index.matches import VisualMatches
from app.language.tags import fold
from app.records import Form
from app.runtime.arrays import Floats
from app.signals.query import Query, TextSetup
from app.signals.visual_matcher import VisualMatcher

LEAST_FITTED = 40
LEAST_CHECKED = 10
"""The uploads that training needs, to fit to and to check on."""


class Upload(NamedTuple):
    video: Video
    seconds: Sequence[float | None] = ()
    vectors: Floats | None = None
    sound: Floats | None = None
    results: Results = Results()
    captions: str = ""

    @property
    def truth(self) -> frozenset[str]:
        return frozenset(map(fold, self.video.tags))


@dataclass(frozen=True)
class Dataset:
    corpus: Corpus
    uploads: Sequence[Upload]
    """The sample to replay, oldest first."""
    matcher: VisualMatcher | None = None
    recognisers: Recognisers | None = None
    text: TextSetup = field(default_factory=TextSetup)

    def query(self, upload: Upload, frozen: bool = False) -> Query:
        """The upload's form, seeing only earlier videos; or, if `frozen`, the whole corpus but itself."""
        video = upload.video
        before = None if frozen else video.time
        visual = VisualMatches()
        if self.matcher and upload.vectors is not None:
            visual = self.matcher.match(upload.seconds, upload.vectors, video.owner, video.id, before)
        if self.recognisers and (upload.vectors is not None or upload.sound is not None):
            recogniser = self.recognisers.for_video(video.id, video.time, frozen)
            visual = recogniser.add_to(visual, upload.vectors, FeatureSet(sound=upload.sound))
        form = Form(video.title, video.description, captions=upload.captions, channel=video.channel)
        return Query(
            View(self.corpus, video.owner, before, video.id), form, visual, upload.results, self.text
        )
