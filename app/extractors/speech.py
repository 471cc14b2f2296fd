"""What is said: the file's own captions, or else a transcript of excerpts."""

from __future__ import annotations

import sys
from threading import Lock
from typing import TYPE_CHECKING

from app.extractors.base import Extractor, Resources
from app.extractors.inputs import Inputs
from app.extractors.results import Results
from app.extractors.tracks import Tracks
from app.language.captions import Cue, plain_text, spoken
from app.language.passages import Passage, Source, caption_passages, cut, spread
from app.records import Form
from app.runtime.settings import Settings

if TYPE_CHECKING:
    from app.encoders.whisper import Whisper

_MOST_DIGITS = 0.15
"""Drones and dashcams record their position and exposure as captions."""


class Speech(Extractor[list[Passage]]):
    """Whisper is loaded, and if need be downloaded, only once someone speaks."""

    name = "speech"
    result = list[Passage]
    slow = True

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self.model = resources.settings.speech_model
        self._whisper: Whisper | None = None
        self._loading = Lock()

    @classmethod
    def is_enabled(cls, settings: Settings) -> bool:
        return settings.speech

    @classmethod
    def wants(cls, form: Form, results: Results) -> bool:
        return bool(results.get(Tracks)) and not caption_passages(form.captions)

    def extract(self, inputs: Inputs) -> list[Passage] | None:
        if not self.wants(inputs.form, inputs.results):  # captions were sent while it waited
            return None
        return _captions(inputs) or self._transcript(inputs) or None

    def _transcript(self, inputs: Inputs) -> list[Passage]:
        arguments = inputs.paths[0], self.resources.settings.speech_seconds
        excerpts = list(filter(None, inputs.decode("app.media.speech_excerpts:excerpts", *arguments)))
        if not excerpts:
            return []
        heard = self._loaded().transcribe([excerpt.sound for excerpt in excerpts])
        passages: list[Passage] = []
        for excerpt, segments in zip(excerpts, heard, strict=True):
            cues = spoken(Cue(excerpt.seconds_in_file(seconds), text) for seconds, text in segments)
            passages.extend(cut(cues, Source.SPEECH))
        return passages

    def _loaded(self) -> Whisper:
        from app.encoders.whisper import Whisper

        with self._loading:
            if self._whisper is None:
                self._whisper = Whisper(self.model, self.resources.settings.lanes, sys.stderr.isatty())
            return self._whisper


def _captions(inputs: Inputs) -> list[Passage]:
    found = inputs.decode("app.media.subtitles:cues", inputs.paths[0])
    cues = spoken(Cue(*cue) for track in found for cue in track)
    text = plain_text(cues)
    is_speech = sum(map(str.isdigit, text)) < _MOST_DIGITS * len(text)
    return list(spread(list(cut(cues, Source.CAPTIONS)))) if is_speech else []
