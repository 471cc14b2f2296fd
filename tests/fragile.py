"""`reeltag`, with a worker that a file's last bytes can kill or hold up. Run as `python -m tests.fragile`."""

import os
import signal
import time

from app.cli import main
from app.service.extraction import ExtractionPipeline

DEADLY, SLOW = b"kills its worker", b"takes three seconds"


def _read(self, paths, *arguments, read=ExtractionPipeline.read, **options):
    content = paths[0].read_bytes()
    if content.endswith(DEADLY):
        os.kill(os.getpid(), signal.SIGKILL)
    if content.endswith(SLOW):
        time.sleep(3)
    return read(self, paths, *arguments, **options)


if __name__ == "__main__":
    ExtractionPipeline.read = _read
    main()
