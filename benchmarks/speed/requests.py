"""Requests without media, one at a time over loopback HTTP."""

import shutil
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle, takewhile
from threading import Event

import httpx

from benchmarks.speed.commands import run
from benchmarks.speed.generated import Row, rows_of, write
from benchmarks.speed.timing import latencies, row, seconds
from benchmarks.speed.uploads import CORES, curl, unseen
from tests.servers import Server

REQUESTS = 300


def timed(what: str, uploads: list[Row], call: Callable[[Row], httpx.Response], before=bool) -> None:
    """`before` is not timed."""
    times = []
    for upload in uploads:
        before(upload)
        times.append(seconds(lambda upload=upload: call(upload).raise_for_status()))
    row(what, latencies(times))


def suggest(client: httpx.Client, upload: Row) -> httpx.Response:
    fields = {name: upload.get(name, "") for name in ("user_id", "title", "description")}
    return client.post("/suggest", data=fields)


def publish(client: httpx.Client, upload: Row) -> httpx.Response:
    return client.put(f"/videos/{upload['id']}", json=upload)


def every_request(client: httpx.Client, uploads: list[Row], whose: str) -> None:
    """Each on the first half of the uploads. The second half is published between suggestions."""
    suggestions, half = {}, len(uploads) // 2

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
            "/tags", params={"user_id": one["user_id"], "prefix": one["title"][: len(one["title"]) % 4 + 1]}
        ),
        "GET profile": lambda one: client.get(f"/users/{one['user_id']}/profile"),
        "PUT /videos": partial(publish, client),
    }
    for name, call in calls.items():
        timed(f"{name}, {whose}", uploads[:half], call)
    timed(f"POST /suggest straight after a PUT, {whose}", uploads[half:], start, partial(publish, client))


@contextmanager
def saturated(server: Server, options: Namespace) -> Iterator[None]:
    stop, videos = Event(), unseen(options, 8)

    def upload(user: int) -> None:
        for video in takewhile(lambda _: not stop.is_set(), cycle(videos)):
            curl(server, video, f"uploader {user}")

    with ThreadPoolExecutor() as pool:
        load = [pool.submit(upload, user) for user in range(2 * CORES)]
        try:
            yield
        finally:
            stop.set()
        for uploader in load:
            uploader.result()


def on_site(server: Server, options: Namespace, whose: str) -> None:
    """Erases what it has published, so that the site can be used again."""
    client, known, later = server.client, rows_of(options.log), rows_of(options.requests)
    prolific = (one | {"id": f"p{one['id']}", "user_id": "prolific"} for one in known[-50_000:])
    followed = list(dict.fromkeys(one["user_id"] for one in known))[:2_000]
    published = later[: 2 * REQUESTS]
    every_request(client, published, whose)
    with saturated(server, options):
        others = later[2 * REQUESTS : 3 * REQUESTS]
        timed("POST /suggest while videos saturate the worker", others, partial(suggest, client))

    run(server.data_dir, "import", write(options.scratch / "prolific.jsonl", prolific))
    client.put("/users/follower/subscriptions", json={"channels": followed}).raise_for_status()
    client.get("/tags")  # waits for the import to be taken in
    for user, whose in (("prolific", "50,000 videos"), ("follower", "2,000 subscriptions")):
        uploads = [one | {"id": user + one["id"], "user_id": user} for one in later[-200:]]
        every_request(client, uploads, f"a user with {whose}")
    for path in ("/users/prolific", "/users/follower", *(f"/videos/{one['id']}" for one in published)):
        client.delete(path).raise_for_status()


def on_log(options: Namespace) -> None:
    if not (site := options.work / "requests").exists():
        run(site, "import", options.log)
        run(site, "train")
    with Server(shutil.copytree(site, options.scratch / "requests-copy")) as server:
        on_site(server, options, f"{len(rows_of(options.log)):,} videos")
