"""The processor time from a lecture to its final tags, against faster-whisper on the whole file.

    python -m benchmarks.speech SHORT_RECORDING LECTURE

The short recording loads the models. Both sides run on one thread, with the same weights and greedy search.
"""

import sys
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import WhisperModel

from app.encoders.model_cache import converted
from app.encoders.whisper_files import RECIPE
from app.media.audio import samples
from app.media.container import MediaFile, open_media
from app.records import SuggestionRequest
from app.runtime.settings import Settings
from app.service.files import tag_files


def processor_seconds() -> float:
    process = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))


def main(short: Path, lecture: Path) -> None:
    settings = Settings(lanes=1)
    tagged = tag_files(settings, [short, lecture], SuggestionRequest(user_id="benchmark"))
    next(tagged)
    start = processor_seconds()
    tags = [entry.tag for entry in next(tagged).tags]
    print(f"reeltag: {(ours := processor_seconds() - start):.1f} s, for {', '.join(tags)}", flush=True)
    list(tagged)

    model = WhisperModel(str(converted(RECIPE, settings.speech_model)), compute_type="int8", cpu_threads=1)
    start = processor_seconds()
    with MediaFile(lecture) as file, open_media(file) as container:
        sound = np.concatenate(list(samples(container, container.streams.audio[0])))
    for segment in model.transcribe(sound, beam_size=1, temperature=0)[0]:
        print(f"{segment.end:.0f} s heard in {processor_seconds() - start:.1f} s", file=sys.stderr)
    theirs = processor_seconds() - start
    print(f"faster-whisper: {theirs:.1f} s, which is {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
