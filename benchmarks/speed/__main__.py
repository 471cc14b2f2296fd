"""Times each feature through each interface, beside its baseline in the same run.

Prints Markdown rows. Run it on an otherwise idle machine. Needs curl, ffmpeg, Chromium and PostgreSQL.
"""

import argparse
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `reeltag` command does

from benchmarks.speed import commands, requests, scale, uploads, widget

SECTIONS = {
    "upload": uploads.reference,
    "formats": uploads.formats,
    "widget": widget.in_browser,
    "commands": commands.commands,
    "training": commands.training,
    "requests": requests.on_log,
    "scale": scale.at_scale,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    needed = partial(parser.add_argument, type=Path, required=True)
    needed("--upload", help="two minutes of 1080p H.264, with a keyframe every two seconds")
    needed("--log", help="a large tagging log")
    needed("--requests", help="later uploads of the same site")
    needed("--described", nargs=2, metavar=("TRAIN", "TEST"), help="a log that has descriptions")
    needed("--media", action="append", help="a folder of real media; over 4,000 keyframes in all")
    parser.add_argument("--scale", type=int, default=1_000_000, help="videos in the generated site")
    parser.add_argument(
        "--torch", type=Path, help="a Python with torch, transformers and OpenCV, for `usual`"
    )
    parser.add_argument("--annif", type=Path, help="the annif command, installed with omikuji")
    parser.add_argument("--work", type=Path, help="keeps generated files (25 GB) between runs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        options.work = options.work or options.scratch
        options.work.mkdir(exist_ok=True)
        for section in options.sections or SECTIONS:
            SECTIONS[section](options)


if __name__ == "__main__":
    main()
