"""The command line, each command from a cold start."""

import os
import subprocess
from argparse import Namespace
from functools import partial
from pathlib import Path

from benchmarks.speed.annif import annif_seconds
from benchmarks.speed.timing import beside, in_turns, row, seconds
from benchmarks.speed.uploads import made
from tests.backends import Postgres
from tests.servers import COMMAND, environment, reeltag


def run(data_dir: Path, *arguments: object, **settings: str) -> str:
    done = reeltag(data_dir, *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def timed_import(data_dir: Path, log: Path, what: str, **settings: str) -> None:
    printed = []
    took = seconds(lambda: printed.append(run(data_dir, "import", log, **settings)))
    videos = int(printed[0].split()[1].replace(",", ""))
    row(f"`reeltag import` of {videos:,} videos on {what}", f"{videos / took:,.0f} a second")


def timed_training(data_dir: Path, what: str) -> None:
    process, ends = (
        subprocess.Popen([*COMMAND, "train"], env=environment(data_dir), stdout=subprocess.DEVNULL),
        [],
    )
    took = seconds(lambda: ends.extend(os.wait4(process.pid, 0)))
    _, status, usage = ends
    assert status == 0
    row(f"`reeltag train` on {what}", f"{took:.0f} s", f"{usage.ru_maxrss / 1024:,.0f} MiB")


def commands(options: Namespace) -> None:
    site = options.scratch / "commands"
    clip = made(options.work / "short.mp4", "-i", options.upload, "-ss", 6, "-t", 10, "-c", "copy")
    helped, suggested = in_turns(partial(run, site, "--help"), partial(run, site, "suggest", clip))
    row("`reeltag --help`", f"{helped:.2f} s")
    row("`reeltag suggest` on ten seconds of 1080p, with no site", f"{suggested:.1f} s")
    timed_import(site, options.log, "SQLite")
    with Postgres(durable=True) as postgres:
        url = postgres.new_database()
        timed_import(options.scratch / "postgresql", options.log, "PostgreSQL", database_url=url)
    timed_training(site, options.log.parent.name)
    (suggested,) = in_turns(partial(run, site, "suggest", clip), runs=3)
    row("`reeltag suggest` on that clip, with that site", f"{suggested:.1f} s")


def training(options: Namespace) -> None:
    site, (train, test) = options.scratch / "training", options.described
    run(site, "import", train)
    ours, what = seconds(partial(run, site, "train")), f"`reeltag train` on {train.parent.name}"
    if options.annif:
        beside(what, ours, annif_seconds(options.annif, train, test, options.scratch / "annif"), "Annif")
    else:
        row(what, f"{ours:.0f} s")
