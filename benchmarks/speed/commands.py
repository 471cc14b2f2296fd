"""The command line, each command from a cold start."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from benchmarks.speed.timing import in_turns, row, seconds
from benchmarks.speed.uploads import made
from tests.servers import reeltag


def run(data_dir: Path, *arguments: object, **settings: str) -> str:
    done = reeltag(data_dir, *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def timed_import(data_dir: Path, log: Path, what: str, **settings: str) -> None:
    printed = []
    took = seconds(lambda: printed.append(run(data_dir, "import", log, **settings)))
    videos = int(printed[0].split()[1].replace(",", ""))
    row(f"`reeltag import` of {videos:,} videos on {what}", f"{videos / took:,.0f} a second")


def commands(options: Namespace) -> None:
    site = options.scratch / "commands"
    clip = made(options.work / "short.mp4", "-i", options.upload, "-t", 10, "-c", "copy")
    helped, suggested = in_turns(partial(run, site, "--help"), partial(run, site, "suggest", clip), runs=3)
    row("`reeltag --help`", f"{helped:.2f} s")
    row("`reeltag suggest` on ten seconds of 1080p", f"{suggested:.1f} s")
    timed_import(site, options.log, "SQLite")
    if options.database_url:
        timed_import(
            options.scratch / "postgresql", options.log, "PostgreSQL", database_url=options.database_url
        )
    row("`reeltag train`", f"{seconds(partial(run, site, 'train')):.0f} s")
