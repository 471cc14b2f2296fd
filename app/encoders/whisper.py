"""Runs Whisper on CTranslate2, in 8 bits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from app.encoders.model_cache import converted
from app.encoders.whisper_files import RECIPE
from app.runtime.arrays import Floats
from app.runtime.batches import batches

_LARGEST_BATCH = 4
_LEAST_LOG_CHANCE = -1.0
"""Of the mean token. Radford et al. (2022), section 4.5, take a lower one for a failure."""
_NO_SPEECH, _SURE_LOG_CHANCE = 0.6, -0.5
_LOOP = re.compile(r"(.{2,200}?)\1{2,}")
_TIME_STEP = 0.02


class Segment(NamedTuple):
    seconds: float
    """From the start of the sound."""
    text: str


class Whisper:
    """Threads may share it."""

    def __init__(self, source: str, lanes: int = 1, progress: bool = False) -> None:
        folder = converted(RECIPE, source, progress=progress)
        # A thread for each batch: threads that share a batch spin while they wait for a busy core.
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", inter_threads=lanes, intra_threads=1
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._time_zero = self._tokenizer.get_vocab()["<|notimestamps|>"] + 1
        self._spectrogram = FeatureExtractor(self._model.n_mels)
        self._lanes = lanes

    def transcribe(self, sounds: Sequence[Floats]) -> list[list[Segment]]:
        """The words in each sound of up to 30 seconds, or none where Whisper is guessing.

        All are taken to be in one language, which several excerpts tell far better than one.
        """
        size = min(ceil(len(sounds) / self._lanes), _LARGEST_BATCH)
        with ThreadPoolExecutor(self._lanes, "whisper") as threads:
            encoded = list(threads.map(self._encode, batches(sounds, size)))
            decode = partial(self._decode, self._prompt(encoded))
            return [segments for batch in threads.map(decode, encoded) for segments in batch]

    def _encode(self, sounds: Sequence[Floats]) -> Any:
        window = self._spectrogram.n_samples
        padded = (np.pad(sound, (0, window - len(sound))) for sound in sounds)
        features = np.array([self._spectrogram(sound, padding=0) for sound in padded], np.float32, order="C")
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def _prompt(self, encoded: Sequence[Any]) -> list[str]:
        """It asks for timestamps. Without them, Whisper often stops after the first sentence."""
        if not self._model.is_multilingual:
            return ["<|startoftranscript|>"]
        votes = defaultdict[str, float](float)
        for batch in encoded:
            for chances in self._model.detect_language(batch):
                for language, chance in chances:
                    votes[language] += chance
        language = max(votes, key=votes.__getitem__)
        return ["<|startoftranscript|>", language, "<|transcribe|>"]

    def _decode(self, prompt: list[str], batch: Any) -> list[list[Segment]]:
        results = self._model.generate(
            batch, [prompt] * batch.shape[0], beam_size=1, return_scores=True, return_no_speech_prob=True
        )
        return [list(self._segments(result)) if _is_credible(result) else [] for result in results]

    def _segments(self, result: Any) -> Iterator[Segment]:
        seconds, heard = 0.0, set()
        for is_time, run in groupby(result.sequences_ids[0], lambda token: token >= self._time_zero):
            tokens = list(run)
            if is_time:
                seconds = (tokens[-1] - self._time_zero) * _TIME_STEP
            elif (text := without_loops(self._tokenizer.decode(tokens))) not in heard:
                heard.add(text)
                yield Segment(seconds, text.replace("\ufffd", "").strip())


def _is_credible(result: Any) -> bool:
    least = _SURE_LOG_CHANCE if result.no_speech_prob > _NO_SPEECH else _LEAST_LOG_CHANCE
    return bool(result.scores[0] >= least)


def without_loops(text: str) -> str:
    """Whisper can get stuck on a phrase, which would then look like the subject."""
    return _LOOP.sub(lambda loop: loop[0] if loop[1].isdigit() else loop[1], text)
