"""Requests without media, one at a time over loopback HTTP."""

import gzip
import json
import shutil
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count, islice
from pathlib import Path
from threading import Event

import httpx

from benchmarks.speed.commands import run, timed_import
from benchmarks.speed.timing import latencies, megabytes, row, seconds
from benchmarks.speed.uploads import CORES, curl
from tests.servers import Server

REQUESTS = 300
Row = dict


def rows_of(log: Path) -> list[Row]:
    with gzip.open(log, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(path: Path, rows: Iterator[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(one) + "\n" for one in rows)
    return path


def timed(what: str, uploads: list[Row], call: Callable[[Row], httpx.Response]) -> None:
    row(
        what,
        latencies([seconds(lambda upload=upload: call(upload).raise_for_status()) for upload in uploads]),
    )


def suggest(client: httpx.Client, upload: Row) -> httpx.Response:
    return client.post(
        "/suggest", data={name: upload.get(name, "") for name in ("user_id", "title", "description")}
    )


def every_request(client: httpx.Client, uploads: list[Row], whose: str) -> None:
    suggestions = {}

    def start(upload: Row) -> httpx.Response:
        reply = suggest(client, upload)
        suggestions[upload["id"]] = reply.json().get("id")
        return reply

    calls = {
        "POST /suggest": start,
        "PATCH /suggestions": lambda one: client.patch(
            f"/suggestions/{suggestions[one['id']]}", json={"tags": one["tags"][:2]}
        ),
        "GET /tags": lambda one: client.get(
            "/tags", params={"user_id": one["user_id"], "prefix": one["title"][:3]}
        ),
        "GET profile": lambda one: client.get(f"/users/{one['user_id']}/profile"),
        "PUT /videos": lambda one: client.put(f"/videos/{one['id']}", json=one),
    }
    for name, call in calls.items():
        timed(f"{name}, {whose}", uploads, call)


def on_log(options: Namespace) -> None:
    site, known, later = options.work / "requests", rows_of(options.log), rows_of(options.requests)
    if not site.exists():
        run(site, "import", options.log)
        run(site, "train")
    shutil.copytree(site, site := options.scratch / "requests-copy")
    with Server(site) as server:
        client = server.client
        every_request(client, later[:REQUESTS], f"{len(known):,} videos")

        stop = Event()

        def upload(user: int) -> None:
            while not stop.is_set():
                curl(server, options.upload, f"uploader {user}")

        with ThreadPoolExecutor() as pool:
            load = [pool.submit(upload, user) for user in range(2 * CORES)]
            try:
                timed(
                    "POST /suggest while videos saturate the worker",
                    later[REQUESTS : 2 * REQUESTS],
                    partial(suggest, client),
                )
            finally:
                stop.set()
            for uploader in load:
                uploader.result()

        prolific = (one | {"id": f"p{one['id']}", "user_id": "prolific"} for one in known[-50_000:])
        run(site, "import", write(options.scratch / "prolific.jsonl", prolific))
        followed = list(dict.fromkeys(one["user_id"] for one in known))[:2_000]
        client.put("/users/follower/subscriptions", json={"channels": followed}).raise_for_status()
        for user, whose in (
            ("prolific", "a user with 50,000 videos"),
            ("follower", "a user with 2,000 subscriptions"),
        ):
            uploads = [one | {"id": user + one["id"], "user_id": user} for one in later[-50:]]
            client.get("/tags")  # waits for the import to be taken in
            every_request(client, uploads, whose)


def scaled(known: list[Row]) -> Iterator[Row]:
    """Copies of the log with other uploaders. A third of each copy's tags are new to the site."""
    yield from known
    for copy in count(1):
        for one in known:
            tags = [f"{tag} {copy}" if len(tag) % 3 == copy % 3 else tag for tag in one["tags"]]
            yield one | {"id": f"{one['id']}-{copy}", "user_id": f"{one['user_id']}-{copy}", "tags": tags}


def at_scale(options: Namespace) -> None:
    site = options.work / f"scale-{options.scale}"
    if not site.exists():
        log = write(options.scratch / "scaled.jsonl", islice(scaled(rows_of(options.log)), options.scale))
        timed_import(site, log, "SQLite")
    for start in ("first start", "restart"):
        with ExitStack() as running:
            server = Server(site)
            row(f"ready after the {start}", f"{seconds(partial(running.enter_context, server)):.0f} s")
            if start == "restart":
                every_request(
                    server.client, rows_of(options.requests)[:REQUESTS], f"{options.scale:,} generated videos"
                )
            row("largest process, at its peak", f"{max(megabytes(server.process.pid, 'VmHWM')):.0f} MB")
