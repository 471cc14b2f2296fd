"""One upload's keyframes, for several threads at once and while the next ones are still being decoded."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Condition, Lock
from typing import Any

from app.media.decoder import Decoder
from app.media.keyframe import Keyframe


class KeyframeStream:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._keyframes: list[Keyframe] = []
        self._changed = Condition()
        self._decoding = Lock()
        self._ended = self._is_readable = False

    def decode(self, paths: Sequence[Path]) -> list[Keyframe]:
        """One thread calls this, and the others wait for what it finds."""
        try:
            for keyframe in self._decoder.keyframes(paths):
                with self._changed:
                    self._keyframes.append(keyframe)
                    self._changed.notify_all()
            self._is_readable = True
            return self._keyframes
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def __iter__(self) -> Iterator[Keyframe]:
        given = 0
        while self._has(given):
            yield self._keyframes[given]
            given += 1

    def _has(self, position: int) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: position < len(self._keyframes) or self._ended)
            return position < len(self._keyframes)

    def run_afterwards(self, function: str, *arguments: object) -> Iterator[Any]:
        """`Decoder.run`, once the decoder is free. A file that it has refused is not opened again."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended)
        with self._decoding:
            return iter(list(self._decoder.run(function, *arguments)) if self._is_readable else [])
