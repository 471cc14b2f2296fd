"""Times each feature through each interface, beside its baseline in the same run.

    python -m benchmarks.speed --upload VIDEO --log LOG.jsonl.gz --requests LOG.jsonl.gz [SECTION...]

Prints Markdown rows. Run it on an otherwise idle machine. Needs the curl and ffmpeg commands.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `reeltag` command does

from benchmarks.speed import commands, requests, uploads

SECTIONS = {
    "upload": uploads.reference,
    "formats": uploads.formats,
    "commands": commands.commands,
    "requests": requests.on_log,
    "scale": requests.at_scale,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--upload", type=Path, required=True, help="a two-minute 1080p H.264 file")
    parser.add_argument("--log", type=Path, required=True, help="a tagging log to import")
    parser.add_argument("--requests", type=Path, required=True, help="later uploads of the same site")
    parser.add_argument("--scale", type=int, default=1_000_000, help="videos in the generated site")
    parser.add_argument("--database-url", help="an empty PostgreSQL database, to time the import there too")
    parser.add_argument("--work", type=Path, help="keeps generated files between runs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        options.work = options.work or options.scratch
        options.work.mkdir(exist_ok=True)
        for section in options.sections or SECTIONS:
            SECTIONS[section](options)


if __name__ == "__main__":
    main()
