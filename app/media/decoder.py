"""The handle of the subprocess in which untrusted media is decoded."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self, TypeVar

from app.errors import TooLarge, UnreadableMedia
from app.media.keyframe import Keyframe
from app.media.limits import HANG_SECONDS, MAX_PICTURES
from app.media.protocol import CANCEL, Call, Finished

T = TypeVar("T")

_SECRET = ("REELTAG_", "AWS_", "PG")
CANCEL_SECONDS = 0.5
"""An abandoned call that takes longer to stop is killed: about the cost of a new subprocess."""


class Decoder:
    """Runs one call at a time, so give each thread its own. A new call ends the one before it."""

    def __init__(self, hang_seconds: float = HANG_SECONDS) -> None:
        self._hang_seconds = hang_seconds
        self._unfinished: Call | None = None
        self._start()

    def keyframes(self, paths: Sequence[Path]) -> Generator[Keyframe, None, None]:
        """Distinct keyframes of one media file or of several pictures, each as soon as it is decoded.

        They are not in time order: the first few already span the whole video.
        """
        if len(paths) > MAX_PICTURES:
            raise TooLarge(f"Too many frames: {len(paths)} pictures were sent. Send at most {MAX_PICTURES}.")
        return self.run("app.media.keyframe_selection:keyframes", [path.absolute() for path in paths])

    def run(self, function: Callable[..., Iterator[T]] | str, *arguments: object) -> Generator[T, None, None]:
        """What a module-level generator function yields, or raises, in the subprocess.

        Naming it as "module:function" spares this process the module's imports.
        """
        name = function if isinstance(function, str) else f"{function.__module__}:{function.__name__}"
        self._make_ready()
        call = self._unfinished = Call(name, arguments)
        self._send(call)
        try:
            while not isinstance(reply := self._receive(self._hang_seconds), Finished):
                yield reply
                if self._unfinished is not call:
                    raise RuntimeError("This call was ended by a later use of its Decoder.")
            self._unfinished = None
        finally:
            if self._unfinished is call:
                self._send(CANCEL)
        if reply.error:
            raise reply.error

    def close(self) -> None:
        """Kill the subprocess. A later call starts another."""
        self._unfinished = None
        with self._process:
            self._process.kill()
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "app.media.child", str(theirs.fileno())],
                stdin=subprocess.PIPE,  # never written: it closes when this process dies, however it dies
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_environment(),
                start_new_session=True,  # Ctrl-C is for the parent, which may want to finish its job
            )
        self._connection = Connection(ours.detach())

    def _make_ready(self) -> None:
        if self._unfinished:
            self._send(CANCEL)
            deadline = time.monotonic() + CANCEL_SECONDS
            with suppress(UnreadableMedia):
                while not isinstance(self._receive(deadline - time.monotonic()), Finished):
                    pass
        if self._process.poll() is not None:
            self.close()
            self._start()

    def _send(self, message: Call | None) -> None:
        with suppress(OSError):  # the next read reports a dead subprocess
            self._connection.send(message)

    def _receive(self, seconds: float) -> Any:
        try:
            if seconds > 0 and self._connection.poll(seconds):
                return self._connection.recv()
            cause = f"hung on this file for {seconds:g} s"
        except (EOFError, OSError):
            cause = "crashed on this file"
        except BaseException:  # interrupted, perhaps halfway through a message
            self.close()
            raise
        self.close()
        raise UnreadableMedia(f"The decoder {cause}. It is probably damaged: export it again.")


def _environment() -> dict[str, str]:
    """The parent's, without the service's keys and database address."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_SECRET)}
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    return inherited | one_thread | {"PYTHONPATH": os.pathsep.join(sys.path)}
