"""A site's uploads, ready to be suggested for again as on the day they were made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.arrays import Floats
from app.categories.recogniser import Recognisers
from app.classifiers.senses import Percept
from app.corpus.corpus import Corpus
from app.corpus.video import Video
from app.corpus.view import View
from app.gallery.sighting import Sighting
from app.lookout import Lookout
from app.signals.query import Form, Query
from app.tags import fold


class Upload(NamedTuple):
    video: Video
    seconds: Sequence[float | None] = ()
    vectors: Floats | None = None
    sound: Floats | None = None

    @property
    def truth(self) -> frozenset[str]:
        return frozenset(map(fold, self.video.tags))


@dataclass(frozen=True)
class Archive:
    corpus: Corpus
    uploads: Sequence[Upload]
    """The sample to replay, oldest first."""
    lookout: Lookout | None = None
    recognisers: Recognisers | None = None

    def query(self, upload: Upload, frozen: bool = False) -> Query:
        """The upload's form, seeing only earlier videos; or, if `frozen`, the whole corpus but itself."""
        video = upload.video
        before = None if frozen else video.time
        sighting = Sighting()
        if self.lookout and upload.vectors is not None:
            sighting = self.lookout.sight(upload.seconds, upload.vectors, video.owner, video.id, before)
        if self.recognisers and (upload.vectors is not None or upload.sound is not None):
            recogniser = self.recognisers.for_video(video.id, video.time, frozen)
            sighting = recogniser.add_to(sighting, upload.vectors, Percept(sound=upload.sound))
        form = Form(video.title, video.description, channel=video.channel)
        return Query(View(self.corpus, video.owner, before, video.id), form, sighting)
